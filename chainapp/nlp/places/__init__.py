"""Places: an index of GeoNames, the places that a text mentions, and which of several namesakes it means."""
