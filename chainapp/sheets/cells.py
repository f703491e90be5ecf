"""Dates, numbers and countries as spreadsheets spell them. What could mean two things is refused."""

import datetime
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from chainapp.core.folding import fold
from chainapp.errors import UserError
from chainapp.events import DateRange
from chainapp.intake.published import Order, iso_published
from chainapp.nlp.periods import MONTHS, whole_month, whole_year
from chainapp.nlp.places.countries import countries
from chainapp.nlp.places.lookup import country_code
from chainapp.review.correcting.typed import typed_date

DecimalMark = Literal[".", ","]

_UNKNOWN = frozenset({"", "unknown", "n/a", "#n/a", "na", "nan", "null", "?", ".", "-", "–", "—"})
_MONTH_OR_YEAR = re.compile(r"(?:[^\W\d]+\.? )?[12]\d{3}|[12]\d{3}[-/]\d\d?")
_RANGE = re.compile(r"(.+?) (?:to|[-–—]) (.*\d{4}.*)")
_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}\b)")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBERS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3}|(?=\.))(\.\d+)?([eE][-+]?\d{1,2})?"),
    ",": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+|(?=,))(,\d+)?([eE][-+]?\d{1,2})?"),
}


def is_unknown(cell: str) -> bool:
    return cell.strip().lower() in _UNKNOWN


@lru_cache(maxsize=4096)
def date_in(cell: str, order: Order | None) -> DateRange:
    """A day, a month, a year, or a range between two of those."""
    if _MONTH_OR_YEAR.fullmatch(cell) and (period := typed_date(cell, None)):
        return period
    if ends := _RANGE.fullmatch(cell[:100]):
        with suppress(UserError, ValueError):
            return DateRange(date_in(ends[1], order).start, date_in(ends[2], order).end)
    day = datetime.date.fromisoformat(iso_published(cell, lambda: order)[:10])
    return DateRange(day, day)


def month_in(cell: str) -> int:
    return MONTHS.get(fold(cell).rstrip(".")) or count_in(cell)


def date_of_parts(year: int, month: int | None, day: int | None) -> DateRange:
    try:
        if not month:
            return DateRange(*whole_year(year))
        if not day:
            return DateRange(*whole_month(year, month))
        return DateRange(datetime.date(year, month, day), datetime.date(year, month, day))
    except (ValueError, OverflowError):
        raise UserError(f"Year {year}, month {month}, day {day} is not a date.") from None


def decimal_mark_shown(cell: str) -> DecimalMark | None:
    """The decimal mark of a number that can be read in only one way."""
    digits = _digits(cell)
    fitting = [mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(digits)]
    return fitting[0] if len(fitting) == 1 else None


def number_in(cell: str, mark: DecimalMark | None) -> float:
    """A number. `mark` settles one such as 1.234, which is refused without it."""
    digits = _digits(cell)
    if not _EITHER_WAY.fullmatch(digits):
        mark = decimal_mark_shown(digits) or "."
    elif not mark:
        raise UserError(f"“{cell}” could have decimals or thousands. Write it without a mark between thousands.")
    if not _NUMBERS[mark].fullmatch(digits) or not any(map(str.isdigit, digits)):
        raise UserError(f"“{cell[:40]}” is not a number.")
    return float(digits.replace("," if mark == "." else ".", "").replace(",", "."))


def count_in(cell: str) -> int:
    """A whole number. No count is given to three decimal places, so 1.234 has thousands."""
    number = number_in(cell, "." if "," in cell else ",")
    if not (number.is_integer() and 0 <= number <= 2_000_000_000):
        raise UserError(f"“{cell[:40]}” is not a count. Leave the cell empty if it is unknown.")
    return int(number)


def degrees_in(cell: str, most: int) -> float:
    number = number_in(cell.removesuffix("°"), "," if "," in cell else ".")
    if abs(number) > most:
        raise UserError(f"“{cell[:40]}” is not between -{most} and {most} degrees.")
    return number


@lru_cache(maxsize=1024)
def country_in(cell: str) -> str | None:
    """The two-letter code for a country's name or for any of its ISO codes."""
    for code, facts in countries().items():
        if cell.upper() in (code, facts["iso3"]) or cell.lstrip("0") == str(facts["isonumeric"]):
            return code
    return country_code(cell)


def _digits(cell: str) -> str:
    return _GROUPING.sub("", unicodedata.normalize("NFKC", cell).strip()).replace("−", "-")
