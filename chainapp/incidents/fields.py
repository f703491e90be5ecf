"""An event as separate fields, each of which may be taken from another report."""

import datetime
import math
from collections.abc import Iterable
from typing import Any

from chainapp.events import ROLES, DateRange, Event, Participant, Place, Span
from chainapp.events.wording import date_words
from chainapp.places.lookup import label
from chainapp.text.tokens import key_of

TOLLS = ("killed", "wounded")
CONTESTED = ("date", "place", "perpetrator", "organization", *TOLLS)  # reports compete for these
POOLED = tuple(role for role in ROLES if role not in CONTESTED)  # and add to these
FIELDS = ("type", *CONTESTED, *POOLED)
NEARBY_KM = 25


def value_of(event: Event, field: str) -> Any:
    """None is unknown. A role's value is all of its participants."""
    return (
        tuple(one for one in event.participants if one.role == field) or None
        if field in ROLES
        else getattr(event, field)
    )


def with_value(event: Event, field: str, donor: Event) -> Event:
    if field in ROLES:
        others = (one for one in event.participants if one.role != field)
        return event.but(participants=(*others, *(value_of(donor, field) or ())))
    spans = {} if field in ("date", "place") else {f"{field}_span": span_of(donor, field)}
    return event.but(**{field: getattr(donor, field)}, **spans)


def span_of(event: Event, field: str) -> Span | None:
    if field in ("type", *TOLLS):
        return getattr(event, f"{field}_span")
    value = value_of(event, field)
    return value and (value[0] if field in ROLES else value).span


def wording(event: Event, field: str) -> str:
    """Equal for values that say the same, and empty for an unknown one."""
    match value := value_of(event, field):
        case None:
            return ""
        case DateRange():
            return date_words(value)
        case Place():
            return label(value)
        case tuple():
            return "; ".join(dict.fromkeys(map(_full_name, value)))
        case int():
            return f"{value:,}"
    return value.capitalize()


def agree(one: Event, other: Event, field: str) -> bool:
    """Whether both give a value and both can be right, as a town and its province can."""
    first, second = value_of(one, field), value_of(other, field)
    if first is None or second is None:
        return False
    if field == "date":
        return days_apart(first, second) == 0
    if field == "place":
        return is_same_spot(first, second) or lies_in(first, second) or lies_in(second, first)
    if field in ROLES:
        return any(is_same_name(left, right) for left in first for right in second)
    return first == second


def days_apart(one: DateRange, other: DateRange) -> int:
    latest_start = max(one.start or datetime.date.min, other.start or datetime.date.min)
    return max((latest_start - min(one.end, other.end)).days, 0)


def is_same_spot(one: Place, other: Place) -> bool:
    if key_of(one.name) == key_of(other.name):
        return one.country == other.country or not (one.country and other.country)
    return not (is_area(one) or is_area(other)) and kilometres(one, other) <= NEARBY_KM


def lies_in(inner: Place, outer: Place) -> bool:
    if outer.precision == "country":
        return inner.country == outer.country
    return key_of(outer.name) in map(key_of, inner.within)


def is_area(place: Place) -> bool:
    return place.precision in ("province", "country")


def kilometres(one: Place, other: Place) -> float:
    """Roughly. Infinite if either is not on the map."""
    if one.lat is None or one.lon is None or other.lat is None or other.lon is None:
        return math.inf
    return 111 * math.hypot(one.lat - other.lat, (one.lon - other.lon) * math.cos(math.radians(one.lat)))


def is_same_name(one: Participant, other: Participant) -> bool:
    """The words of one name are all in the other, or it is the other's initials."""
    return any(
        set(short) <= set(long) or short == ["".join(word[0] for word in long)]
        for left in _names(one)
        for right in _names(other)
        for short, long in [sorted((left, right), key=len)]
    )


def distinct(participants: Iterable[Participant]) -> tuple[Participant, ...]:
    kept: list[Participant] = []
    for one in participants:
        if not any(is_same_name(one, other) for other in kept):
            kept.append(one)
    return tuple(kept)


def _names(participant: Participant) -> list[list[str]]:
    names = (participant.name, participant.actor or "", *participant.aliases)
    return [words for name in names if (words := key_of(name).removeprefix("the ").split())]


def _full_name(participant: Participant) -> str:
    name = participant.actor or participant.name
    return f"{name} ({participant.attribution})" if participant.attribution else name
