"""Publication dates, however they are spelled."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from email.utils import parsedate_to_datetime
from typing import Literal

from chainapp.core.folding import fold
from chainapp.errors import UserError
from chainapp.nlp.periods import WEEKDAYS

Order = Literal["DMY", "MDY"]
# It is taken off before parsing, because in Spanish "mar" is both Tuesday and March.
_WEEKDAY = re.compile(r"(?P<name>[^\W\d]+)\.?,?\s*(?=\d{1,2}(?:[/.-]\d{1,2}[/.-]\d| (?!de \d)[^\W\d]))")
_YEAR_LAST = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2((?:\d\d){1,2})\b")
_BUDDHIST_YEAR = re.compile(r"(?<![\d.:+])(?<!:\d\d[- ])(?<!:\d\d -)2[56]\d\d\b")
_BUDDHIST_ERA = 543  # years ahead. Thai sites give it even in their metadata
_YEARS = range(1500, 2100)  # others are slips, or belong to another calendar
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
_DAY_AND_TIME = rf"(?:le )?(?:(?:{'|'.join(WEEKDAYS)}),? )?{_DATE}(?:[ ,|·at]+\d\d?[:h]\d\d.{{0,12}})?"
_ALONE = re.compile(rf"(?:^|[,|·•–—-] |\t){_DAY_AND_TIME}$", re.I)
# In a memo's table, the label and its value are paragraphs of their own.
_LABELLED = re.compile(
    rf"(?:^|\t|  )(?:(?:report |issue )?date|dated|date of (?:report|issue)|fecha) ?:\s*{_DAY_AND_TIME}\.?(?=$|\t|  )",
    re.I | re.M,
)
_EDITED = re.compile(r"updat|modifi|edited|revised|mise? à jour|actualiz", re.I)


def iso_published(value: object, order: Callable[[], Order | None] = lambda: None) -> str:
    """An ISO date, or a time with the offset that it was given in. `order` is asked about dates like 03/04/2024."""
    written = " ".join(str(value).split()) if value is not None else ""
    if not written:
        return ""
    gregorian = _BUDDHIST_YEAR.sub(lambda year: str(int(year[0]) - _BUDDHIST_ERA), written)
    moment = _standard(gregorian) or (len(written) <= _LONGEST and _spelled(gregorian, order))
    if not moment or moment.year not in _YEARS:
        raise UserError(f"{written[:_LONGEST]!r} is not a whole date. Write it like 2024-03-04.")
    if isinstance(moment, datetime) and (moment.tzinfo or moment.time() != time()):
        return moment.isoformat(timespec="seconds")
    return moment.isoformat()[:10]


def first_readable(candidates: Iterable[object], order: Order | None = None) -> str:
    """The first candidate that parses. A bad date that a page or feed gives unasked must not lose the document."""
    for candidate in candidates:
        with suppress(UserError):
            if published := iso_published(candidate, lambda: order):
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
    labelled = {match["date"] for match in _LABELLED.finditer("\n".join(head))}
    # Several such labels date the entries of a log.
    return first_readable([*stated_dates(head), *heading_dates(head), *(labelled if len(labelled) == 1 else ())])


def order_of(values: Iterable[object]) -> Order | None:
    """Whether these dates put the day or the month first, if some show it and none disagree."""
    orders = {_evident_order(*_without_weekday(str(value).strip())) for value in values} - {None}
    return orders.pop() if len(orders) == 1 else None


def _standard(written: str) -> date | None:
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", written):  # a spreadsheet's count of days, in a cell with no date format
        return date(1899, 12, 30) + timedelta(days=int(float(written)))
    with suppress(ValueError):
        return parsedate_to_datetime(written) if _MAIL_STYLE.fullmatch(written) else datetime.fromisoformat(written)
    return None


def _without_weekday(written: str) -> tuple[str, set[int]]:
    """The rest of the date, and the weekdays that its first word may name."""
    if not (match := _WEEKDAY.match(written)):
        return written, set()
    return written[match.end() :], {day for name, day in WEEKDAYS.items() if name.startswith(fold(match["name"]))}


def _evident_order(written: str, weekdays: set[int]) -> Order | None:
    """The order that a date such as 03/05/2024 shows by its numbers, its weekday or its dots."""
    if not (match := _YEAR_LAST.match(written)) or int(match[1]) == int(match[3]):
        return None
    first, second, year = int(match[1]), int(match[3]), int(match[4]) + 2000 * (len(match[4]) == 2)
    if max(first, second) > 12:
        return "MDY" if second > 12 else "DMY"
    with suppress(ValueError):
        day_first, month_first = date(year, second, first), date(year, first, second)
        if (day_first.weekday() in weekdays) != (month_first.weekday() in weekdays):
            return "DMY" if day_first.weekday() in weekdays else "MDY"
    return "DMY" if match[2] == "." else None


def _spelled(written: str, ask_order: Callable[[], Order | None]) -> datetime | None:
    import dateparser

    written, weekdays = _without_weekday(written)
    year_first = re.match(r"\d{4}\D(\d*)", written)
    if year_first and int(year_first[1] or 0) > 12:
        return None  # dateparser would swap the day and the month
    order: str | None = "YMD" if year_first else "DMY"
    if (match := _YEAR_LAST.match(written)) and int(match[1]) != int(match[3]):
        order = _evident_order(written, weekdays) or ask_order()
        if not order:
            raise UserError(f"In {written!r} either the day or the month could come first. Write it like 2024-03-04.")
    settings = {"STRICT_PARSING": True, "PARSERS": ["timestamp", "absolute-time"], "DATE_ORDER": order}
    if written.isdigit():
        settings["TIMEZONE"] = "UTC"
    with suppress(ValueError, OverflowError):
        return dateparser.parse(written.replace(" - ", " "), languages=["en", "fr", "es"], settings=settings)
    return None
