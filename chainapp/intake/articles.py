"""From one document's content to its text."""

import unicodedata

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.events.document import PLAIN_TEXT
from chainapp.intake import media
from chainapp.intake.confinement import read_safely
from chainapp.intake.decoding import decode_file
from chainapp.intake.limits import TEXT_CHARACTERS, check_count
from chainapp.intake.text import Article, document_text, storable


def article_of(submission: Submission) -> Article:
    """Extract a submission's text. Raises UserError if it is unreadable or empty. Plain text keeps its offsets."""
    content, media_type = submission.content, submission.media_type
    text, title, published = (
        Article(content) if isinstance(content, str) else _read(content, media_type, submission.url)
    )
    text = document_text(text)
    if not media_type.startswith(PLAIN_TEXT):  # typesetting leaves soft hyphens and loose accents inside words
        text = unicodedata.normalize("NFC", text.replace("\xad", ""))
    return Article(text, storable(title), published)


def check_whole(data: bytes, kind: str) -> None:
    """Refuse at once a PDF or DOCX file that does not open, which a worker would only find out later."""
    if kind == media.DOCX:
        from chainapp.intake.office import text_parts

        list(read_safely(kind, text_parts, data))
    elif kind == media.PDF and not _seems_whole_pdf(data):
        list(read_safely(kind, _open_pdf, data))


def _seems_whole_pdf(data: bytes) -> bool:
    """A cheap check that a PDF is not cut short or locked. Opening one to be sure takes a process."""
    return b"%PDF-" in data[:1024] and b"startxref" in data[-1024:] and b"/Encrypt" not in data


def _open_pdf(data: bytes) -> list[int]:
    from chainapp.intake.pdf import opened

    with opened(data) as pdf:
        return [len(pdf)]


def _read(data: bytes, media_type: str, url: str = "") -> Article:
    [article] = read_safely(media_type.partition(";")[0], _as_only_item, data, media_type, url)
    return article


def _as_only_item(data: bytes, media_type: str, url: str) -> list[Article]:
    return [_parse(data, media_type, url)]


def _parse(data: bytes, media_type: str, url: str) -> Article:
    # Each reader is imported when it is needed, because most runs need none and their libraries are slow to load.
    kind, charset = media_type.partition(";")[0], media.charset_of(media_type)
    if kind == PLAIN_TEXT:
        check_count(len(data) // 4, TEXT_CHARACTERS, "characters")  # none takes more than four bytes
        return Article(decode_file(data, charset))
    if kind == media.HTML:
        from chainapp.intake.pages import read_page

        return read_page(data, charset, url)
    if kind == media.PDF:
        from chainapp.intake.pdf import read_pdf

        return read_pdf(data)
    if kind == media.DOCX:
        from chainapp.intake.office import read_docx

        return read_docx(data)
    if kind == media.MAIL:
        from chainapp.intake.mail import read_mail

        return read_mail(data, _read)
    raise UserError(f"Chainapp does not read {kind} documents.")
