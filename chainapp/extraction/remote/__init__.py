"""Asking another machine, and checking what it says."""
