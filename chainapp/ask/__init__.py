"""Answering questions from the events and the documents, with evidence."""
