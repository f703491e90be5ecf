"""Publication dates, however they are spelled."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time
from typing import Literal

from chainapp.errors import UserError

Order = Literal["DMY", "MDY"]
# A weekday adds nothing, and in Spanish "mar" is both Tuesday and March.
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,\s*(?=\d{1,2} )")
_YEAR_LAST = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(?:\d\d){1,2}\b")
_LONGEST = 80


def iso_published(value: object, order: Callable[[], Order | None] = lambda: None) -> str:
    """An ISO date, or a time with the offset that it was given in. `order` is asked about dates like 03/04/2024."""
    written = " ".join(str(value).split()) if value is not None else ""
    if not written:
        return ""
    moment = _iso(written) or (len(written) <= _LONGEST and _spelled(written, order))
    if not moment or not 1000 < moment.year < 9000:
        raise UserError(f"{written[:_LONGEST]!r} is not a whole date. Write it like 2024-03-04.")
    if isinstance(moment, datetime) and (moment.tzinfo or moment.time() != time()):
        return moment.isoformat(timespec="seconds")
    return moment.isoformat()[:10]


def order_of(values: Iterable[object]) -> Order | None:
    """Whether these dates put the day or the month first, if some show it and none disagree."""
    orders = {_evident_order(match) for value in values if (match := _YEAR_LAST.match(str(value).strip()))} - {None}
    return orders.pop() if len(orders) == 1 else None


def _iso(written: str) -> date | None:
    with suppress(ValueError):
        return datetime.fromisoformat(written)
    return None


def _evident_order(match: re.Match[str]) -> Order | None:
    if int(match[3]) > 12:
        return "MDY"
    return "DMY" if int(match[1]) > 12 or match[2] == "." else None


def _spelled(written: str, ask_order: Callable[[], Order | None]) -> datetime | None:
    import dateparser

    order: str | None = "YMD" if re.match(r"\d{4}\D", written) else "DMY"
    if (match := _YEAR_LAST.match(written)) and int(match[1]) != int(match[3]):
        order = _evident_order(match) or ask_order()
        if not order:
            raise UserError(f"In {written!r} either the day or the month could come first. Write it like 2024-03-04.")
    settings = {"STRICT_PARSING": True, "PARSERS": ["timestamp", "absolute-time"], "DATE_ORDER": order}
    if written.isdigit():
        settings["TIMEZONE"] = "UTC"
    with suppress(ValueError, OverflowError):
        return dateparser.parse(_WEEKDAY.sub("", written), languages=["en", "fr", "es"], settings=settings)  # type: ignore[arg-type]
    return None
