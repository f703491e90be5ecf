"""Texts whose parts were written on different days, such as a live blog or a forwarded e-mail.

A line such as "[2024-03-05 10:00]" says when the text below it was written, and "[undated]" that nobody knows. The
mark is in the text, so that it is stored, translated, exported and shown with it.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

_STAMP = re.compile(r"^\[(?:(?P<day>\d{4}-\d\d-\d\d)(?: \d\d:\d\d)?|undated)\](?=\r?$)", re.M)


class DatedPart(NamedTuple):
    written: str  # an ISO date or time, or "" if it is unknown
    text: str


def stamped(parts: Iterable[DatedPart], published: str) -> str:
    """Join the parts, with a stamp wherever the day changes. Before any stamp, the day is that of `published`."""
    paragraphs = []
    day: str | None = published[:10]
    for written, text in parts:
        if not text.strip():
            continue
        if written[:10] != day:
            paragraphs.append(f"[{written[:16].replace('T', ' ') or 'undated'}]")
        paragraphs.append(text.strip())
        day = None if _STAMP.search(text) else written[:10]  # a part may have stamps of its own
    return "\n\n".join(paragraphs)


def stamps_in(text: str) -> Iterator[tuple[range, date | None]]:
    """The characters of each stamp, and its day."""
    for stamp in _STAMP.finditer(text):
        with suppress(ValueError):
            yield range(*stamp.span()), date.fromisoformat(stamp["day"]) if stamp["day"] else None
