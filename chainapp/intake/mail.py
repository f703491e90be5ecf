"""An e-mail, with its attachments."""

import re
from collections.abc import Callable, Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import cast

from chainapp.errors import UserError
from chainapp.events.document import PLAIN_TEXT
from chainapp.intake import media
from chainapp.intake.decoding import decode
from chainapp.intake.limits import MAIL_DEPTH, MAIL_HEADER, MAIL_LINES, MAIL_PARTS, check_count, check_lines
from chainapp.intake.markup import html_text
from chainapp.intake.published import first_readable
from chainapp.intake.text import Article, one_line, storable, with_headline

FileReader = Callable[[bytes, str], Article]
_ATTACHMENTS = (PLAIN_TEXT, media.HTML, media.PDF, media.DOCX)
_PART = re.compile(rb"^content-type:", re.I | re.M)
_PARSED_HEADER = re.compile(rb"^(?:content-[a-z-]+|subject):.*+(?:\n[ \t].*+)*+", re.I | re.M)


def read_mail(data: bytes, read_file: FileReader) -> Article:
    """Read a message and its attachments. `read_file` takes an attachment and its media type."""
    check_lines(data, MAIL_LINES)
    check_count(len(_PART.findall(data)), MAIL_PARTS, "parts")
    for header in _PARSED_HEADER.finditer(data):  # the time to parse one grows with the square of its length
        check_count(len(header[0]), MAIL_HEADER, "characters in one header")
    try:
        return _article(message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip()), read_file)
    except (ValueError, TypeError, IndexError, RecursionError):
        raise UserError("Its headers are too damaged to read.") from None


def _article(message: Message, read_file: FileReader) -> Article:
    if not any(header in message for header in ("From", "To", "Subject", "Date")):
        raise UserError("It is not an e-mail: it has no From, To, Subject or Date line.")
    published = first_readable([_header(message, "Date")])
    return Article(_message_text(message, read_file, 0), _header(message, "Subject"), published)


def _header(message: Message, name: str) -> str:
    try:
        parts = decode_header(message.get(name, ""))
    except HeaderParseError:
        return ""
    return one_line("".join(part if isinstance(part, str) else decode(part, charset) for part, charset in parts))


def _message_text(message: Message, read_file: FileReader, depth: int) -> str:
    check_count(depth, MAIL_DEPTH, "e-mails forwarded inside one another")
    body = "\n\n".join(text.strip() for text in _texts(message, read_file, depth) if text.strip())
    return with_headline(_header(message, "Subject"), body)


def _texts(part: Message, read_file: FileReader, depth: int) -> Iterator[str]:
    if not part.is_multipart():
        yield _leaf_text(part, read_file)
        return
    children = cast(list[Message], part.get_payload())
    if part.get_content_type() == media.MAIL:
        yield _message_text(children[0], read_file, depth + 1)
        return
    texts = ["\n\n".join(filter(None, _texts(child, read_file, depth))) for child in children]
    # One alternative is often only a note that says to look at the other.
    yield from sorted(texts, key=len)[-1:] if part.get_content_subtype() == "alternative" else texts


def _leaf_text(part: Message, read_file: FileReader) -> str:
    data, name = cast(bytes, part.get_payload(decode=True)), part.get_filename()
    if not name and part.get_content_maintype() == "text":
        text = decode(data, part.get_content_charset()).replace("\r\n", "\n")
        return html_text(text) if part.get_content_subtype() == "html" else text
    if not data or part.get_content_maintype() == "image" or "signature" in part.get_content_subtype():
        return ""
    try:
        kind = media.media_type_of(name or "", data, part.get_content_type())
    except UserError:
        kind = ""
    if kind not in _ATTACHMENTS:
        return f"[Attachment not read: {name or part.get_content_type()}]"
    try:
        return read_file(data, f"{kind}; charset={part.get_content_charset('')}").text
    except UserError as error:
        raise UserError(f"Its attachment {storable(name or '')} cannot be read. {error}") from None
