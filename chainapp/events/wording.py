"""Dates, places and participants in words that claim no more precision than they have."""

import calendar
import datetime

from chainapp.events.event import DateRange, Participant

PLACE_PRECISIONS = {
    "exact": "exact spot",
    "town": "town",
    "near": "nearby",
    "province": "province",
    "country": "country",
    None: "not located",
}


def date_precision(date: DateRange) -> str:
    start, end = date.start, date.end
    if start is None:
        return "upper bound"
    if start == end:
        return "day"
    if start.day == 1 and end == start.replace(day=calendar.monthrange(start.year, start.month)[1]):
        return "month"
    if start.year == end.year and (start.month, start.day, end.month, end.day) == (1, 1, 12, 31):
        return "year"
    return f"{(end - start).days + 1} days"


def date_words(date: DateRange) -> str:
    start, end = date.start, date.end
    if start is None:
        return f"on or before {_day(end)}"
    if whole := {"day": _day(end), "month": f"{end:%B} {end.year}", "year": str(end.year)}.get(date_precision(date)):
        return whole
    return f"{_day(start)} – {_day(end)}"


def participant_words(participant: Participant) -> str:
    name = participant.actor or participant.name
    return f"{name} ({participant.attribution})" if participant.attribution else name


def _day(day: datetime.date) -> str:
    return f"{day.day} {day:%b} {day.year}"
