"""What a desk knows now: its knowledge, versions, live policy, preferences, verdicts and actors."""
