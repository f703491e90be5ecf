"""Publication dates, however they are spelled."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from email.utils import parsedate_to_datetime
from typing import Literal

from chainapp.errors import UserError

Order = Literal["DMY", "MDY"]
# A weekday adds nothing, and in Spanish "mar" is both Tuesday and March.
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,\s*(?=\d{1,2} )")
_YEAR_LAST = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(?:\d\d){1,2}\b")
_MAIL_STYLE = re.compile(r"(\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(:\d\d)? ([+-]\d{4}|[A-Z]{3})( \(.*\))?")
_LONGEST = 80

_DATE = (
    r"(?P<date>\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}"
    r"|\d\d?(?:st|nd|rd|th|er)? (?:de )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}"
    r"|[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})"
)
_STATED = re.compile(
    rf"\b(?:published|posted|issued|publié|mis en ligne|publicado)\b(?P<gap>.{{0,40}}?)\b{_DATE}", re.I
)
_ALONE = re.compile(rf"(?:^|[,|·•–—-] |^(?:date|fecha) ?: )(?:le )?{_DATE}(?:[ ,|·at]+\d\d?[:h]\d\d.{{0,12}})?$", re.I)
_EDITED = re.compile(r"updat|modifi|edited|revised|mise? à jour|actualiz", re.I)


def iso_published(value: object, order: Callable[[], Order | None] = lambda: None) -> str:
    """An ISO date, or a time with the offset that it was given in. `order` is asked about dates like 03/04/2024."""
    written = " ".join(str(value).split()) if value is not None else ""
    if not written:
        return ""
    moment = _standard(written) or (len(written) <= _LONGEST and _spelled(written, order))
    if not moment or not 1000 < moment.year < 9000:
        raise UserError(f"{written[:_LONGEST]!r} is not a whole date. Write it like 2024-03-04.")
    if isinstance(moment, datetime) and (moment.tzinfo or moment.time() != time()):
        return moment.isoformat(timespec="seconds")
    return moment.isoformat()[:10]


def first_readable(candidates: Iterable[object]) -> str:
    """The first candidate that parses. A bad date that a page or feed gives unasked must not lose the document."""
    for candidate in candidates:
        with suppress(UserError):
            if published := iso_published(candidate):
                return published
    return ""


def stated_dates(paragraphs: Iterable[str]) -> list[str]:
    """The dates in bylines such as "Published 5 March 2024". A sentence about something published is no byline."""
    bylines = (line for line in paragraphs if len(line) < 150 and not re.search(r"\w{3}\.$", line))
    return [match["date"] for match in map(_STATED.search, bylines) if match and not _EDITED.search(match["gap"])]


def heading_dates(paragraphs: Sequence[str]) -> list[str]:
    """The dates that stand by themselves at the top of a text, as in "Bulletin, 4 March 2024"."""
    headings = (line for line in paragraphs[:3] if len(line) < _LONGEST and not _EDITED.search(line))
    return [match["date"] for match in map(_ALONE.search, headings) if match]


def published_in(text: str) -> str:
    """The date at the head of a report. Its file's own dates only say when it was saved."""
    head = [line.strip() for line in text[:1000].splitlines() if line.strip()]
    return first_readable([*stated_dates(head), *heading_dates(head)])


def order_of(values: Iterable[object]) -> Order | None:
    """Whether these dates put the day or the month first, if some show it and none disagree."""
    orders = {_evident_order(match) for value in values if (match := _YEAR_LAST.match(str(value).strip()))} - {None}
    return orders.pop() if len(orders) == 1 else None


def _standard(written: str) -> date | None:
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", written):  # a spreadsheet's count of days, in a cell with no date format
        return date(1899, 12, 30) + timedelta(days=int(float(written)))
    with suppress(ValueError):
        return parsedate_to_datetime(written) if _MAIL_STYLE.fullmatch(written) else datetime.fromisoformat(written)
    return None


def _evident_order(match: re.Match[str]) -> Order | None:
    if int(match[3]) > 12:
        return "MDY"
    return "DMY" if int(match[1]) > 12 or match[2] == "." else None


def _spelled(written: str, ask_order: Callable[[], Order | None]) -> datetime | None:
    import dateparser

    year_first = re.match(r"\d{4}\D(\d*)", written)
    if year_first and int(year_first[1] or 0) > 12:
        return None  # dateparser would swap the day and the month
    order: str | None = "YMD" if year_first else "DMY"
    if (match := _YEAR_LAST.match(written)) and int(match[1]) != int(match[3]):
        order = _evident_order(match) or ask_order()
        if not order:
            raise UserError(f"In {written!r} either the day or the month could come first. Write it like 2024-03-04.")
    settings = {"STRICT_PARSING": True, "PARSERS": ["timestamp", "absolute-time"], "DATE_ORDER": order}
    if written.isdigit():
        settings["TIMEZONE"] = "UTC"
    with suppress(ValueError, OverflowError):
        return dateparser.parse(_WEEKDAY.sub("", written), languages=["en", "fr", "es"], settings=settings)
    return None
