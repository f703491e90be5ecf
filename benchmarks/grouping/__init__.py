"""How well reports are grouped into incidents, and fitting the matcher that does it."""
