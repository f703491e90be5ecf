"""Reading a request's parameters where a form would be too much."""


def number(text: str) -> int | None:
    """Parse a parameter as an integer, or give None for anything but digits that every database can hold."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None
