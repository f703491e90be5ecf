"""Finding events and documents: full-text search, filters, paging, overviews and exports."""
