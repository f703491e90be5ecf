"""Taking in what a person hands over, with an account of what became of it."""

import datetime
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from chainapp.documents.storing import store_lazily
from chainapp.events import Submission
from chainapp.intake.media import SUFFIXES
from chainapp.intake.rows import Reading, Unreadable
from chainapp.intake.text import storable
from chainapp.intake.typography import whole_words
from chainapp.models import Document, Original

_PROBLEMS_SHOWN = 10


@dataclass
class Receipt:
    name: str
    new: int = 0
    known: int = 0
    unreadable: int = 0
    problems: list[Unreadable] = field(default_factory=list)  # the first few
    first: Document | None = None


def receive(name: str, items: Iterable[Reading]) -> Receipt:
    receipt = Receipt(name)

    def readable() -> Iterator[Submission]:
        for item in items:
            if isinstance(item, Submission):
                yield item
                continue
            receipt.unreadable += 1
            if receipt.unreadable <= _PROBLEMS_SHOWN:
                receipt.problems.append(item)

    for document, is_new in store_lazily(readable(), name):
        receipt.first = receipt.first or document
        receipt.new += is_new
        receipt.known += not is_new
    return receipt


def pasted(text: str, title: str, published: datetime.date | None) -> Receipt:
    text = whole_words(storable(text).replace("\r\n", "\n"))  # a browser sends every line break as two characters
    name = textwrap.shorten(text[:200], 80, placeholder="…")
    day = published.isoformat() if published else ""
    return receive("Pasted text", [Submission(name, text, title=title, published=day)])


def original_file(document: Document) -> tuple[str, bytes]:
    """The file as it arrived, and a name for it. A row or a feed item has only its text."""
    original = Original.objects.filter(document=document).first()
    content = bytes(original.content) if original else (document.untranslated_text or document.text).encode()
    suffixes = SUFFIXES[document.media_type.partition(";")[0]]
    name = re.sub(r"[^\w. -]+", "-", document.name.rstrip("/").rpartition("/")[2])[-100:].strip(".- ") or "document"
    return name if name.lower().endswith(suffixes) else name + suffixes[0], content
