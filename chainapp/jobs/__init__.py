"""Background work. The database is the record of what is owed; the broker only wakes workers."""
