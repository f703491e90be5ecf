"""Semantic parsing: from a question to a query, by rules that use up its words. It starts in `readings`."""
