"""Writing the events of a filter in the formats that other tools read."""
