"""How a new document stands to the reviewed ones: whether it is like any, and what analysts made of its like."""
