"""Filling in a desk's own fields. Every kind of field is a choice among candidates, made by one linear ranker."""
