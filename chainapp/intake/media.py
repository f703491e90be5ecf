"""Telling what kind of file something is."""

import re
from pathlib import PurePath

from chainapp.errors import UserError
from chainapp.events.document import PLAIN_TEXT

HTML = "text/html"
PDF = "application/pdf"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
MAIL = "message/rfc822"
JSON_LINES = "application/jsonl"
CSV = "text/csv"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FEED = "application/rss+xml"

SUFFIXES = {
    PLAIN_TEXT: (".txt", ".text", ".md"),
    HTML: (".html", ".htm", ".xhtml"),
    PDF: (".pdf",),
    DOCX: (".docx",),
    MAIL: (".eml",),
    JSON_LINES: (".jsonl", ".ndjson", ".json"),
    CSV: (".csv", ".tsv"),
    XLSX: (".xlsx",),
    FEED: (".rss", ".atom", ".xml"),
}
_BY_SUFFIX = {suffix: media_type for media_type, suffixes in SUFFIXES.items() for suffix in suffixes}
_PROLOGUE = rb"(?:\xef\xbb\xbf)?\s*+(?:<\?[^>]*+>\s*+|<!--.*?-->\s*+)*+"
# These outrank a name or a server's word, which are often wrong.
_SIGNATURES = {
    PDF: re.compile(rb"\s*%PDF-"),
    HTML: re.compile(_PROLOGUE + rb"<(?:!doctype html|html)\b", re.I | re.S),
    FEED: re.compile(_PROLOGUE + rb"<(?:!DOCTYPE )?(?:rss|feed|rdf:RDF)\b", re.S),
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def media_type_of(name: str, data: bytes, declared: str = "") -> str:
    """A file's media type, from its first bytes, or else from what its sender declared or from its name."""
    if not data:
        raise UserError("It is empty.")
    if data.startswith(_OLD_OFFICE):
        raise UserError("It is an old Office file, or has a password. Save it as DOCX, XLSX or EML, with no password.")
    if signed := next((kind for kind, signature in _SIGNATURES.items() if signature.match(data[:2048])), None):
        return signed
    declared = declared.partition(";")[0].strip().lower()
    if declared in SUFFIXES and declared != PLAIN_TEXT:  # servers call any text plain, even CSV
        return declared
    suffix = PurePath(name).suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if declared == PLAIN_TEXT or not (declared or re.fullmatch(r"\.\d?[a-z][a-z\d]{0,5}", suffix)):
        return JSON_LINES if data.lstrip().startswith(b'{"') else PLAIN_TEXT
    raise UserError(
        f"Chainapp does not read {suffix or declared} files. "
        "It reads text, HTML, PDF, DOCX, EML, JSON Lines, CSV, XLSX, RSS and Atom."
    )


def charset_of(content_type: str) -> str | None:
    match = re.search(r"charset=[\"']?([\w-]{1,30})", content_type, re.I | re.A)
    return match[1] if match else None
