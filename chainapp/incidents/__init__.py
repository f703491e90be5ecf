"""Grouping the reports of one occurrence into an incident, and reconciling what they say."""
