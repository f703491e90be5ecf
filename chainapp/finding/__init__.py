"""Finding events and documents: full-text search, filters, paging and overviews."""
