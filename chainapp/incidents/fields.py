"""An event as separate fields, each of which may be taken from another report."""

from collections.abc import Iterable
from typing import Any

from chainapp.events import ROLES, DateRange, Event, Participant, Place, Span
from chainapp.events.comparison import compatible_dates, compatible_participants, compatible_places
from chainapp.events.wording import date_words, participant_words
from chainapp.nlp.places.lookup import label

TOLLS = ("killed", "wounded")
CONTESTED = ("date", "place", "perpetrator", "organization", *TOLLS)  # reports compete for these
POOLED = tuple(role for role in ROLES if role not in CONTESTED)  # and add to these
FIELDS = ("type", *CONTESTED, *POOLED)


def value_of(event: Event, field: str) -> Any:
    """A field's value, or None if it is unknown. A role's value is all of its participants."""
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
    """A field's value as text, which is equal for values that say the same and empty for an unknown one."""
    match value := value_of(event, field):
        case None:
            return ""
        case DateRange():
            return date_words(value)
        case Place():
            return label(value)
        case tuple():
            return "; ".join(dict.fromkeys(map(participant_words, value)))
        case int():
            return f"{value:,}"
    return value.capitalize()


def agree(one: Event, other: Event, field: str) -> bool:
    """Whether both give a value and both can be right, as a town and its province can."""
    first, second = value_of(one, field), value_of(other, field)
    if first is None or second is None:
        return False
    if field == "date":
        return compatible_dates(first, second)
    if field == "place":
        return compatible_places(first, second)
    if field in ROLES:
        return any(compatible_participants(left, right) for left in first for right in second)
    return first == second


def distinct(participants: Iterable[Participant]) -> tuple[Participant, ...]:
    kept: list[Participant] = []
    for one in participants:
        if not any(compatible_participants(one, other) for other in kept):
            kept.append(one)
    return tuple(kept)
