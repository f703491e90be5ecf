"""From one document's content to its text."""

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.events.document import PLAIN_TEXT
from chainapp.intake import media
from chainapp.intake.confinement import read_safely
from chainapp.intake.decoding import decode_file
from chainapp.intake.limits import TEXT_CHARACTERS, check_count
from chainapp.intake.text import Article, document_text, storable
from chainapp.intake.typography import whole_words


def article_of(submission: Submission) -> Article:
    """Extract a submission's text. Raises UserError if it is unreadable or empty. Text is kept as it is."""
    content, media_type = submission.content, submission.media_type
    if isinstance(content, str):
        return Article(document_text(content))
    text, title, published, unread = _read(content, media_type, submission.url)
    if unread and not text.strip():
        raise UserError(storable(unread))
    text = document_text(whole_words(document_text(text)))
    return Article(text, whole_words(storable(title)), published, storable(unread))


def check_whole(data: bytes, kind: str) -> None:
    """Refuse at once a PDF or DOCX file that does not open, which a worker would only find out later."""
    if kind == media.DOCX:
        from chainapp.intake.word import text_parts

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
        from chainapp.intake.word import read_docx

        return read_docx(data)
    if kind == media.MAIL:
        from chainapp.intake.mail import read_mail

        return read_mail(data, _read)
    if kind == media.OUTLOOK:
        from chainapp.intake.mail import read_message
        from chainapp.intake.outlook import message_of

        return read_message(message_of(data), _read)
    raise UserError(f"Chainapp does not read {kind} documents.")
