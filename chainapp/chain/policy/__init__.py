"""The learned chain: its choices, its stored form, and replaying a document under all of them. No Django."""
