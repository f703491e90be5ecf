"""Django's PostgreSQL backend, with a quicker insert of many rows of JSON."""
