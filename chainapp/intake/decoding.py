"""From bytes to text."""

import re

import webencodings

from chainapp.errors import UserError

_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")


def decode(data: bytes, declared: str | None = None) -> str:
    """Decode by the declared charset, or by the detected one. A bad byte costs one character."""
    if encoding := webencodings.lookup(declared or ""):
        return webencodings.decode(data, encoding, errors="replace")[0]
    from chardet import EncodingEra, detect

    # Only Excel's "CSV (Macintosh)" and its like end lines with a bare return.
    era = EncodingEra.LEGACY_MAC if data.count(b"\r") > 2 * data.count(b"\n") else EncodingEra.MODERN_WEB
    found = detect(data, encoding_era=era | EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def decode_file(data: bytes, charset: str | None = None) -> str:
    """Decode a file that has nothing but its name to say that it is text."""
    text = decode(data, charset)
    start = text[:4096]
    if len(_CONTROL.findall(start)) > 5 + len(start) // 25:
        raise UserError("It holds binary data, not text. Save it as UTF-8.")
    return text
