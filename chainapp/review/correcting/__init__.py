"""Turning what an analyst types, picks or selects into the value of a field."""
