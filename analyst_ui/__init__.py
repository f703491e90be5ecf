"""Views, forms, the API and static files: HTTP in, HTML out."""
