"""Corroboration on the Shootings corpus: headlines are the sources, and bodies and the pool are the archive."""
