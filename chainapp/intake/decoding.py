"""From bytes to text."""

import re

import webencodings

from chainapp.errors import UserError

_SAMPLE_BYTES = 200_000
_LETTERS_AN_ERROR = 5
_WESTERN = ("cp1252", "iso8859-1")
_LEGACY = (
    *_WESTERN,
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8-r", "mac-roman", "cp850"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_NOT_TEXT = "It holds binary data, or text in an encoding that cannot be told. Save it as UTF-8."
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")


def decode(data: bytes, declared: str | None = None) -> str:
    """By its byte order mark, its declared charset or UTF-8. If it is none of those, by its letters."""
    try:
        return webencodings.decode(data, webencodings.lookup(declared or "") or "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        sample = data[max(error.start - 100, 0) : error.start + _SAMPLE_BYTES].replace(b"\0", b"")
    return _damaged_utf8(data) or data.decode(_legacy_encoding(sample), errors="replace")


def _damaged_utf8(data: bytes) -> str | None:
    """As when a page cuts a teaser off in the middle of a letter. In any other encoding, most letters are invalid."""
    text = data.decode("utf-8-sig", errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    return text if beyond_ascii >= _LETTERS_AN_ERROR * text.count("\ufffd") else None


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


def decode_file(data: bytes, charset: str | None = None) -> str:
    """For a file that has nothing but its name to say that it is text."""
    text = decode(data, charset)
    start = text[:4096]
    if len(_CONTROL.findall(start)) > 5 + len(start) // 25:
        raise UserError(_NOT_TEXT)
    return text
