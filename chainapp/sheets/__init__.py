"""Importing a desk's past coding, and its register of actors, from spreadsheets."""
