"""Plumbing that knows nothing of events: settings, folders, logs, progress and serialization."""
