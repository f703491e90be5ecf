"""From bytes to text."""

import re

from chainapp.errors import UserError

_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")


def decode(data: bytes, declared: str | None = None) -> str:
    from bs4 import UnicodeDammit
    from webencodings import lookup

    encodings = [known.codec_info.name for known in map(lookup, (declared or "", "utf-8", "windows-1252")) if known]
    # Any bytes are Latin-1, so it never has to guess.
    return UnicodeDammit(data, user_encodings=[*encodings, "latin-1"]).unicode_markup if data else ""  # type: ignore[return-value]


def decode_file(data: bytes, charset: str | None = None) -> str:
    """Decode a file that has nothing but its name to say that it is text."""
    text = decode(data, charset)
    start = text[:4096]
    if len(_CONTROL.findall(start)) > 5 + len(start) // 25:
        raise UserError("It holds binary data, not text. Save it as UTF-8.")
    return text
