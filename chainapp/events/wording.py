"""Dates and places in words that claim no more precision than they have."""

import calendar
import datetime

from chainapp.events.event import DateRange, Event, Place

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


def place_words(place: Place) -> str:
    return ", ".join(dict.fromkeys(filter(None, [place.name, *place.within[:1], place.country])))


def field_words(event: Event, field: str) -> str:
    """All that the event says in one field, or in one role."""
    if field == "date":
        return date_words(event.date) if event.date else "unknown"
    if field == "place":
        return _place_in_full(event.place) if event.place else "unknown"
    if field in ("type", "killed", "wounded"):
        return "unknown" if getattr(event, field) is None else str(getattr(event, field))
    named = [one for one in event.participants if one.role == field]
    return "; ".join(f"{one.name} ({one.attribution})" if one.attribution else one.name for one in named) or "none"


def _place_in_full(place: Place) -> str:
    position = "" if place.lat is None else f" at {place.lat:g}, {place.lon:g}"
    return f"{place_words(place)} ({PLACE_PRECISIONS[place.precision]}{position})"


def _day(day: datetime.date) -> str:
    return f"{day.day} {day:%b} {day.year}"
