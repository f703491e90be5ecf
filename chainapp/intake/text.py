"""Text that can be stored and read."""

import re
from typing import NamedTuple

from chainapp.errors import UserError
from chainapp.intake.limits import TEXT_CHARACTERS, check_count

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
LINE = r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+"  # `splitlines` would copy a large file, and break at other characters too


class Article(NamedTuple):
    """What a file says, and what it says about itself."""

    text: str
    title: str = ""
    published: str = ""
    unread: str = ""  # sentences that name the parts which could not be read


def storable(text: str) -> str:
    """Replace NULs and lone surrogates, which databases refuse, by one character each so that spans still hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def document_text(text: str) -> str:
    """The text, fit to store. An empty document is refused, or it would pass for one with no events."""
    check_count(len(text), TEXT_CHARACTERS, "characters")
    if not text.strip():
        raise UserError("It has no text.")
    return storable(text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def with_headline(headline: str, body: str) -> str:
    """The body with its headline in front, since an alert may say all that it has to say there."""
    if one_line(headline).casefold() in one_line(body).casefold():
        return body
    return f"{headline}\n\n{body}".strip()
