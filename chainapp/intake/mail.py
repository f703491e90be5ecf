"""An e-mail with its attachments, and a mailbox of them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import Header, decode_header
from email.message import Message
from itertools import chain, pairwise
from typing import cast

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.events.document import PLAIN_TEXT
from chainapp.intake import limits, media
from chainapp.intake.decoding import decode
from chainapp.intake.limits import MAIL_DEPTH, MAIL_HEADER, MAIL_LINES, MAIL_PARTS, check_count, check_lines
from chainapp.intake.markup import html_text
from chainapp.intake.published import first_readable
from chainapp.intake.quoting import dated_parts, is_forward, plain_subject, unflowed
from chainapp.intake.rows import Reading, Unreadable
from chainapp.intake.text import Article, one_line
from chainapp.nlp.sections import DatedPart, stamped

FileReader = Callable[[bytes, str], Article]
_ATTACHMENTS = (PLAIN_TEXT, media.HTML, media.PDF, media.DOCX)
_PART = re.compile(rb"^content-type:", re.I | re.M)
_PARSED_HEADER = re.compile(rb"^(?:content-[a-z-]+|subject):.*+(?:\n[ \t].*+)*+", re.I | re.M)
_LOGO_BYTES = 30_000  # a larger picture may be a photograph of a report


def read_mailbox(name: str, data: bytes) -> Iterator[Reading]:
    """The messages of an mbox file. The standard library's reader needs a path, and splits at any "From " in a body."""
    separators = [found.span() for found in re.finditer(rb"(?m)^" + media.MAILBOX_SEPARATOR, data)]
    if not separators:
        raise UserError('It is not a mailbox: no message starts with a "From " line.')
    for number, ((_, start), (end, _)) in enumerate(pairwise([*separators, (len(data), 0)]), 1):
        try:
            limits.check_size(end - start, limits.DOCUMENT_BYTES)
            yield Submission(f"{name}:{number}", re.sub(rb"(?m)^>(>*From )", rb"\1", data[start:end]), media.MAIL)
        except UserError as error:
            yield Unreadable(f"{name}, message {number}", str(error))


def read_mail(data: bytes, read_file: FileReader) -> Article:
    """Read a message and its attachments. `read_file` takes an attachment and its media type."""
    return read_message(_parsed(data), read_file)


def read_message(message: Message, read_file: FileReader) -> Article:
    if not any(header in message for header in ("From", "To", "Subject", "Date")):
        raise UserError("It is not an e-mail: it has no From, To, Subject or Date line.")
    reader = _MessageReader(read_file)
    try:
        subject, published = _decoded(message["Subject"]), _sent(message)
        parts = reader.message(message, 0)
    except (ValueError, TypeError, IndexError, RecursionError):
        raise UserError("Its headers are too damaged to read.") from None
    forwarded = [part for part in parts if part.written and part.written != published]
    if forwarded and (is_forward(subject) or reader.has_attached_message):
        published = max(forwarded, key=lambda part: len(part.text)).written
    return Article(stamped(parts, published), plain_subject(subject), published, " ".join(reader.unread))


def _parsed(data: bytes) -> Message:
    check_lines(data, MAIL_LINES)
    check_count(len(_PART.findall(data)), MAIL_PARTS, "parts")
    for header in _PARSED_HEADER.finditer(data):  # the time to parse one grows with the square of its length
        check_count(len(header[0]), MAIL_HEADER, "characters in one header")
    try:
        return message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    except (ValueError, TypeError, IndexError, RecursionError):
        raise UserError("Its headers are too damaged to read.") from None


def _decoded(header: str | Header | None) -> str:
    try:
        parts = decode_header(header or "")
    except HeaderParseError:
        return ""
    return one_line("".join(part if isinstance(part, str) else decode(part, charset) for part, charset in parts))


def _sent(message: Message) -> str:
    return first_readable([_decoded(message["Date"])])


@dataclass
class _MessageReader:
    """Walks a message for its dated texts, and notes what it cannot read."""

    read_file: FileReader
    unread: list[str] = field(default_factory=list)
    has_attached_message: bool = False

    def message(self, message: Message, depth: int) -> list[DatedPart]:
        check_count(depth, MAIL_DEPTH, "e-mails forwarded inside one another")
        self.has_attached_message |= depth > 0
        sent, subject = _sent(message), plain_subject(_decoded(message["Subject"]))
        parts = self._parts(message, sent, depth)
        is_repeated = subject.casefold() in one_line(" ".join(part.text for part in parts)).casefold()
        return parts if is_repeated else [DatedPart(sent, subject), *parts]

    def _parts(self, part: Message, sent: str, depth: int) -> list[DatedPart]:
        if not part.is_multipart():
            return self._leaf(part, sent, depth)
        children = cast(list[Message], part.get_payload())
        if part.get_content_type() == media.MAIL:
            return self.message(children[0], depth + 1)
        texts = [self._parts(child, sent, depth) for child in children]
        if part.get_content_subtype() == "alternative":  # one is often only a note that says to look at the other
            return max(texts, key=lambda parts: sum(len(one_line(part.text)) for part in parts), default=[])
        return list(chain.from_iterable(texts))

    def _leaf(self, part: Message, sent: str, depth: int) -> list[DatedPart]:
        data, name = cast(bytes, part.get_payload(decode=True)), _decoded(part.get_filename())
        if not name and part.get_content_type() in (PLAIN_TEXT, media.HTML):
            return dated_parts(_body(part, data), sent)
        is_logo = part.get_content_maintype() == "image" and len(data) < _LOGO_BYTES
        if is_logo or "signature" in part.get_content_subtype() or not (data or name):
            return []
        name = name or part.get_content_type()
        try:
            return self._attachment(part, name, data, sent, depth)
        except UserError as error:
            self.unread.append(f"The attachment {name} was not read. {error}")
            return []

    def _attachment(self, part: Message, name: str, data: bytes, sent: str, depth: int) -> list[DatedPart]:
        kind = media.media_type_of(name, data, part.get_content_type())
        if kind == media.MAIL:
            return self.message(_parsed(data), depth + 1)
        if kind == media.OUTLOOK:
            from chainapp.intake.outlook import message_of

            return self.message(message_of(data), depth + 1)
        if kind not in _ATTACHMENTS:
            raise UserError("It holds many documents, so add it by itself.")
        article = self.read_file(data, f"{kind}; charset={part.get_content_charset('')}")
        if not (article.text.strip() or article.unread):
            raise UserError("It has no text.")
        if article.unread:
            self.unread.append(f"In the attachment {name}: {article.unread}")
        return [DatedPart(article.published or sent, article.text)]


def _body(part: Message, data: bytes) -> str:
    text = re.sub(r"\r\n?", "\n", decode(data, part.get_content_charset()))
    if part.get_content_subtype() == "html":
        return html_text(text)
    if str(part.get_param("format")).lower() == "flowed":
        return unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text
