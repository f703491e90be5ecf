"""Dates, numbers and coordinates as people type them. What could mean two things is refused."""

import datetime
import re
from contextlib import suppress
from decimal import Decimal

from chainapp.errors import UserError
from chainapp.events import DateRange
from chainapp.events.comparison import spelling_key
from chainapp.nlp.dates import find_dates
from chainapp.nlp.numbers import number_at
from chainapp.nlp.periods import MONTHS, whole_month, whole_year
from chainapp.nlp.tokens import Text, analyse, word_set

_UNKNOWN = ("", "?", "unknown")
_BOUND = re.compile(r"(?:on or before|by|until|(before)) (.+)")
_RANGE = re.compile(r"(?:from |between )?(.+?)(?: (?:to|and|[-–—]) | ?\.\. ?)(.+)")
_YEAR_OR_MONTH = re.compile(r"([12][0-9]{3})(?:[-/](0?[1-9]|1[0-2]))?")
_DAY_AND_MONTH = re.compile(r"(?<![0-9./-])([0-9]{1,2})[./-]([0-9]{1,2})[./-][0-9]{2,4}")
_COORDINATES = re.compile(r"([-+]?[0-9]+(?:\.[0-9]+)?)°? ?([ns])?[,; ]+([-+]?[0-9]+(?:\.[0-9]+)?)°? ?([ew])?")
_VAGUE = word_set("early mid late after before not")
_THOUSANDS = re.compile(r"([0-9]{1,3})(?:\.([0-9]{1,3}))? ?k\b")
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9, "bn": 10**9, "trillion": 10**12}
_NUMBER = re.compile(rf"(-?(?:[0-9]{{1,15}}|[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+)(?:\.[0-9]+)?) ?({'|'.join(_SCALES)})?")
_FIRST_FIGURE = re.compile(r"[0-9][0-9.,]*[^\W\d]")  # with a letter stuck to it, as in 3m, 3rd and 1o
_ALTERS_A_COUNT = word_set(
    "k m mn b bn hundreds thousands millions billion billions dozens score lakh lakhs crore crores half ish "
    "percent per pct cent cents centaines milliers millon millones miles cientos docenas decenas"
)
_LAST = word_set("last dernier derniere pasado")
_HALF_A_YEAR = datetime.timedelta(days=182)


class UnclearYearError(UserError):
    """A date with no year falls shortly after the document's own, so it may be of that year or of the one before."""

    def __init__(self, words: str, readings: list[DateRange]) -> None:
        years = " or ".join(str(date.end.year) for date in readings)
        super().__init__(f"“{words}” comes after the document’s own date. Give the year: {years}.")
        self.words, self.readings = words, readings


def is_unknown(typed: str) -> bool:
    return typed.lower() in _UNKNOWN


def completes(name: str, typed: str) -> bool:
    return f" {spelling_key(typed)}" in f" {spelling_key(name)}"


def typed_date(typed: str, today: datetime.date | None) -> DateRange | None:
    """Parse a typed date. `today` is the document's own day, which "yesterday" and a day with no year count from."""
    if is_unknown(typed):
        return None
    words = typed.lower()
    if any(a != b and max(a, b) <= 12 for a, b in (map(int, pair) for pair in _DAY_AND_MONTH.findall(words))):
        raise UserError(f"“{typed}” could put the day or the month first. Name the month, or type it as 2024-03-04.")
    if date := _bounded(words, today) or _period(words, today) or _range(words, today):
        return date
    hint = "" if today else " This document has no date to count from, so give the year."
    raise UserError(f"“{typed}” is not a date. Try 4 March 2024, 2024-03, 4 to 6 March or before 4 March.{hint}")


def typed_toll(typed: str) -> int | None:
    if is_unknown(typed):
        return None
    if typed.lower() in ("none", "no", "nobody", "no one"):
        return 0
    words = typed.lower().removeprefix("at least ")
    if short := _THOUSANDS.match(words):
        words = f"{int(short[1] + (short[2] or '').ljust(3, '0'))}{words[short.end() :]}"
    text = analyse(words)
    if not _FIRST_FIGURE.match(words) and (number := number_at(text, 0)):
        # Words may follow, as in a selected "three people", but none that make it another number or a doubt.
        rest = list(enumerate(text.words))[number[1] :]
        if all(word.isalpha() and word not in _ALTERS_A_COUNT and not number_at(text, i) for i, word in rest):
            return number[0]
    raise UserError(f"“{typed}” is not a count. Type a whole number, or leave it empty if it is unknown.")


def typed_number(typed: str, unit: str = "") -> int | float:
    """A count as a toll is typed, or any other number: -3, 6.4, 1.2 million. The field's unit may stand beside it."""
    words = typed.lower().replace("−", "-").removesuffix(unit.lower()).removeprefix(unit.lower()).strip()
    if match := _NUMBER.fullmatch(words):
        value = Decimal(match[1].replace(",", "")) * _SCALES.get(match[2], 1)
        return int(value) if value == int(value) else float(value)
    with suppress(UserError):
        if "." not in words and (count := typed_toll(words)) is not None:  # to a toll, 1.200 is over a thousand
            return count
    raise UserError(f"“{typed}” is not a number such as 120, 6.4 or 2 million. Leave it empty if it is unknown.")


def typed_coordinates(typed: str) -> tuple[float, float]:
    if match := _COORDINATES.fullmatch(typed.lower().replace("−", "-")):
        lat = -abs(float(match[1])) if match[2] == "s" else float(match[1])
        lon = -abs(float(match[3])) if match[4] == "w" else float(match[3])
        if abs(lat) <= 90 and abs(lon) <= 180:
            return lat, lon
    raise UserError(f"“{typed}” is not a position. Type the latitude and then the longitude, as in 30.18, 67.0.")


def _bounded(words: str, today: datetime.date | None) -> DateRange | None:
    if (match := _BOUND.fullmatch(words)) and (limit := _period(match[2], today)) and limit.start:
        return DateRange(None, limit.start - datetime.timedelta(days=1) if match[1] else limit.end)
    return None


def _range(words: str, today: datetime.date | None) -> DateRange | None:
    if not ((match := _RANGE.fullmatch(words)) and (last := _period(match[2], today))):
        return None
    if not ((first := _period(match[1], today or last.end)) and first.start):
        return None
    if first.start > last.end:
        raise UserError("That range ends before it starts.")
    return DateRange(first.start, last.end)


def _period(words: str, today: datetime.date | None) -> DateRange | None:
    if match := _YEAR_OR_MONTH.fullmatch(words):
        return DateRange(*(whole_month(int(match[1]), int(match[2])) if match[2] else whole_year(int(match[1]))))
    # After a preposition, a date is not taken for the dateline of a report.
    text = analyse(f"in {words}")
    found = find_dates(text, today)
    if len(found) != 1 or not found[0].span:
        return None
    read = text.tokens_in(found[0].span)
    unread = [word for index, word in enumerate(text.words) if index not in read]
    if any(word[0].isdigit() or word in _VAGUE for word in unread):
        return None
    date = found[0].but(span=None)
    if today and (coming := _coming_reading(text, date, today)):
        raise UnclearYearError(words, [coming, date])
    return date


def _coming_reading(text: Text, date: DateRange, today: datetime.date) -> DateRange | None:
    """The same date a year on, if the words name no year and that is nearer to `today` than the past one."""
    if MONTHS.keys().isdisjoint(text.words) or not _LAST.isdisjoint(text.words) or today.year == datetime.MAXYEAR:
        return None
    later = (found.but(span=None) for found in find_dates(text, today + _HALF_A_YEAR))
    return next((found for found in later if found.end > today and found.end.year == date.end.year + 1), None)
