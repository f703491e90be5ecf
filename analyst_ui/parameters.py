"""Reading a request's parameters where a form would be too much."""


def number(text: str) -> int | None:
    """None for anything but digits that every database can hold."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None
