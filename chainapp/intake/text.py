"""Text that can be stored and read."""

import re
from typing import NamedTuple

import webencodings

from chainapp.errors import UserError
from chainapp.intake.limits import TEXT_CHARACTERS, check_count

_SAMPLE_BYTES = 200_000
_WESTERN = ("cp1252", "iso8859-1")
_LEGACY = (
    *_WESTERN,
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8-r", "mac-roman", "cp850"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_NOT_TEXT = "It holds binary data, or text in an encoding that cannot be told. Save it as UTF-8."
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")
LINE = r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+"  # `splitlines` would copy a large file, and break at other characters too


class Article(NamedTuple):
    """What a file says, and what it says about itself."""

    text: str
    title: str = ""
    published: str = ""


def decode(data: bytes, declared: str | None = None) -> str:
    """By its byte order mark, its declared charset or UTF-8. If it is none of those, by its letters."""
    try:
        return webencodings.decode(data, webencodings.lookup(declared or "") or "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        sample = data[max(error.start - 100, 0) : error.start + _SAMPLE_BYTES].replace(b"\0", b"")
    return data.decode(_legacy_encoding(sample), errors="replace")


def _legacy_encoding(data: bytes) -> str:
    from chardet import detect_all

    guesses = detect_all(
        data, ignore_threshold=True, include_encodings=_LEGACY, compat_names=False, no_match_encoding=None
    )
    # A few accented names fit several encodings about as well, and then the commonest is the likeliest.
    best = max(guesses, key=lambda guess: guess["confidence"] * (2 if guess["encoding"] in _WESTERN else 1))
    if not best["encoding"]:
        raise UserError(_NOT_TEXT)
    return "cp1252" if best["encoding"] in _WESTERN else best["encoding"]


def read_plain(data: bytes, charset: str | None = None) -> Article:
    text = decode(data, charset)
    start = text[:4096]
    if len(_CONTROL.findall(start)) > 5 + len(start) // 25:
        raise UserError(_NOT_TEXT)
    return Article(text)


def storable(text: str) -> str:
    """Databases refuse NULs and lone surrogates. Each is replaced by one character, so that spans still hold."""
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
    """An alert may say all that it has to say in its headline."""
    if one_line(headline).casefold() in one_line(body).casefold():
        return body
    return f"{headline}\n\n{body}".strip()
