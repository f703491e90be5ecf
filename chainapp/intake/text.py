"""Text that can be stored and read."""

import re
from collections.abc import Iterator

from chainapp.errors import UserError
from chainapp.intake.limits import TEXT_CHARACTERS, check_count

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode(data: bytes, declared: str | None = None) -> str:
    from bs4 import UnicodeDammit

    encodings = [name for name in (declared, "utf-8", "windows-1252") if name]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def storable(text: str) -> str:
    """Databases refuse NULs and lone surrogates. Each is replaced by one character, so that spans still hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def document_text(text: str) -> str:
    """The text, fit to store. An empty document is refused, or it would pass for one with no events."""
    check_count(len(text), TEXT_CHARACTERS, "characters")
    if not text.strip():
        raise UserError("It has no text.")
    return storable(text)


def lines(text: str) -> Iterator[str]:
    """With their ends. `splitlines` would copy the text, and break at separators that JSON allows in a string."""
    return (match[0] for match in _LINE.finditer(text))
