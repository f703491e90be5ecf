"""The three ways to extract events: by rule, by trained networks, and by asking another machine."""
