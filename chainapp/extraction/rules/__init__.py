"""The rule-based extractor: trigger lists, and the rules that turn their matches into events."""
