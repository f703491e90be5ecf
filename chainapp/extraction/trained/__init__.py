"""The models that learn from reviews. docs/extraction-models.md explains how they fit together."""
