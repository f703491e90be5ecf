"""From one document's content to its text."""

import unicodedata

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.events.document import PLAIN_TEXT
from chainapp.intake import media
from chainapp.intake.text import Article, document_text, read_plain, storable


def article_of(submission: Submission) -> Article:
    """Raises UserError if it is unreadable or empty. Plain text keeps its offsets."""
    content, media_type = submission.content, submission.media_type
    text, title, published = (
        Article(content) if isinstance(content, str) else _read(content, media_type, submission.url)
    )
    text = document_text(text)
    if not media_type.startswith(PLAIN_TEXT):  # typesetting leaves soft hyphens and loose accents inside words
        text = unicodedata.normalize("NFC", text.replace("\xad", ""))
    return Article(text, storable(title), published)


def _read(data: bytes, media_type: str, url: str = "") -> Article:
    # Each reader is imported when it is needed, because most runs need none and their libraries are slow to load.
    kind, charset = media_type.partition(";")[0], media.charset_of(media_type)
    if kind == PLAIN_TEXT:
        return read_plain(data, charset)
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
