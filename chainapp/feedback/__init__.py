"""Turning analysts' traces into rewards, a better policy and better services."""
