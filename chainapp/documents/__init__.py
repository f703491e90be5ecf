"""Receiving, storing and processing documents, and following feeds."""
