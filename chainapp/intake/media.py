"""Telling what kind of file something is."""

import re
from pathlib import PurePath

from chainapp.errors import UserError
from chainapp.events.document import PLAIN_TEXT

HTML = "text/html"
PDF = "application/pdf"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
MAIL = "message/rfc822"
OUTLOOK = "application/vnd.ms-outlook"
MAILBOX = "application/mbox"
JSON_LINES = "application/jsonl"
CSV = "text/csv"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FEED = "application/rss+xml"
FEED_LIST = "text/x-opml"

SUFFIXES = {
    PLAIN_TEXT: (".txt", ".text", ".md"),
    HTML: (".html", ".htm", ".xhtml"),
    PDF: (".pdf",),
    DOCX: (".docx",),
    MAIL: (".eml",),
    OUTLOOK: (".msg",),
    MAILBOX: (".mbox", ".mbx"),
    JSON_LINES: (".jsonl", ".ndjson", ".json"),
    CSV: (".csv", ".tsv"),
    XLSX: (".xlsx",),
    FEED: (".rss", ".atom", ".xml"),
}
_BY_SUFFIX = {suffix: media_type for media_type, suffixes in SUFFIXES.items() for suffix in suffixes}
_PROLOGUE = rb"(?:\xef\xbb\xbf)?\s*+(?:<\?[^>]*+>\s*+|<!--.*?-->\s*+)*+"
_JSON_FEED = rb'\{.*"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org'
MAILBOX_SEPARATOR = rb"From \S+ +\w{3} \w{3} [ \d]?\d \d\d:\d\d[^\r\n]{0,40}\r?\n(?=[\w-]+:)"
# These outrank a name or a server's word, which are often wrong.
_SIGNATURES = {
    PDF: re.compile(rb"\s*%PDF-"),
    HTML: re.compile(_PROLOGUE + rb"<(?:!doctype html|html)\b", re.I | re.S),
    FEED: re.compile(_PROLOGUE + rb"(?:<(?:!DOCTYPE )?(?:rss|feed|rdf:RDF)\b|" + _JSON_FEED + rb")", re.S),
    FEED_LIST: re.compile(_PROLOGUE + rb"<opml\b", re.S),
    MAILBOX: re.compile(MAILBOX_SEPARATOR),
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OUTLOOK_STREAM = "__substg1.0_".encode("utf-16-le")
_ALIASES = {"application/feed+json": FEED, "application/atom+xml": FEED, "application/xhtml+xml": HTML}


def media_type_of(name: str, data: bytes, declared: str = "") -> str:
    """A file's media type, from its first bytes, or else from what its sender declared or from its name."""
    if not data:
        raise UserError("It is empty.")
    if data.startswith(_OLD_OFFICE) and _OUTLOOK_STREAM in data:
        return OUTLOOK
    if data.startswith(b"PK") and b"word/document" in data[-65536:]:  # an archive ends with the names of its parts
        return DOCX
    if data.startswith(_OLD_OFFICE):
        raise UserError("It is an old Office file, or has a password. Save it as DOCX, XLSX or EML, with no password.")
    if signed := next((kind for kind, signature in _SIGNATURES.items() if signature.match(data[:2048])), None):
        return signed
    if re.match(_JSON_FEED, data[:1] + data[-200:], re.S):  # with its keys sorted, the version comes last
        return FEED
    declared = declared.partition(";")[0].strip().lower()
    declared = _ALIASES.get(declared, declared)
    if declared in SUFFIXES and declared != PLAIN_TEXT:  # servers call any text plain, even CSV
        return declared
    suffix = PurePath(name).suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if declared == PLAIN_TEXT or not (declared or re.fullmatch(r"\.\d?[a-z][a-z\d]{0,5}", suffix)):
        return JSON_LINES if data.lstrip().startswith(b'{"') else PLAIN_TEXT
    raise UserError(
        f"Chainapp does not read {suffix or declared} files. "
        "It reads text, HTML, PDF, DOCX, EML, MSG, mbox, JSON Lines, CSV, XLSX, RSS, Atom and JSON Feed."
    )


def with_charset(kind: str, content_type: str) -> str:
    """The media type, with the charset that a server declared if it is text."""
    charset = charset_of(content_type) if kind.startswith("text/") else None
    return f"{kind}; charset={charset}" if charset else kind


def charset_of(content_type: str) -> str | None:
    match = re.search(r"charset=[\"']?([\w-]{1,30})", content_type, re.I | re.A)
    return match[1] if match else None
