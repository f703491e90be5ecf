"""An event as separate fields, each of which may be taken from another report."""

from collections.abc import Iterable, Sequence
from typing import Any

from chainapp.events import ROLES, Codebook, DateRange, Event, Field, Participant, Place, Span
from chainapp.events.comparison import compatible_dates, compatible_participants, compatible_places, items_of, same_item
from chainapp.events.wording import date_words, participant_words
from chainapp.nlp.places.lookup import label

TOLLS = ("killed", "wounded")
CONTESTED = ("date", "place", "perpetrator", "organization", *TOLLS)  # reports compete for these
POOLED = tuple(role for role in ROLES if role not in CONTESTED)  # and add to these
FIELDS = ("type", *CONTESTED, *POOLED)  # that are built in. Any other name is one of the desk's own


def field_names(codebook: Codebook) -> tuple[str, ...]:
    """Every field in which an event can have a value."""
    return (*FIELDS, *(one.name for one in (*codebook.fields, *codebook.retired_fields) if not one.is_built_in))


def contested(codebook: Codebook) -> tuple[str, ...]:
    """The fields that the agent reads for: those in which extraction gives one value."""
    return (*CONTESTED, *(one.name for one in codebook.own_fields if not one.is_list and one.kind != "text"))


def kind_of(name: str, codebook: Codebook) -> str | None:
    return (codebook.field(name) or Field(name)).kind


def title_of(name: str, codebook: Codebook) -> str:
    return (codebook.field(name) or Field(name)).title


def is_pooled(name: str, codebook: Codebook) -> bool:
    field = codebook.field(name)
    return name in POOLED if name in FIELDS else bool(field and field.is_list)


def value_of(event: Event, field: str) -> Any:
    """A field's value, or None if it is unknown. A role's value is all of its participants."""
    if field not in FIELDS:
        return event.fields.get(field)
    return (
        tuple(one for one in event.participants if one.role == field) or None
        if field in ROLES
        else getattr(event, field)
    )


def with_value(event: Event, field: str, donor: Event) -> Event:
    if field not in FIELDS:
        return event.with_field(field, donor.fields.get(field), donor.field_spans.get(field, ()))
    if field in ROLES:
        others = (one for one in event.participants if one.role != field)
        return event.but(participants=(*others, *(value_of(donor, field) or ())))
    spans = {} if field in ("date", "place") else {f"{field}_span": span_of(donor, field)}
    return event.but(**{field: getattr(donor, field)}, **spans)


def span_of(event: Event, field: str) -> Span | None:
    if field not in FIELDS:
        return next(iter(event.field_spans.get(field, ())), None)
    if field in ("type", *TOLLS):
        return getattr(event, f"{field}_span")
    value = value_of(event, field)
    return value and (value[0] if field in ROLES else value).span


def runners_up(event: Event, field: str) -> tuple[Any, ...]:
    """The values that the extractor nearly gave. Those of a role do not compete with its participants."""
    return getattr(event.runners_up, field, ()) if field in FIELDS else event.runners_up.fields.get(field, ())


def wording(event: Event, field: str) -> str:
    """A field's value as text, which is equal for values that say the same and empty for an unknown one."""
    match value := value_of(event, field):
        case None:
            return ""
        case DateRange():
            return date_words(value)
        case Place():
            return label(value)
        case tuple() if field in ROLES:
            return "; ".join(dict.fromkeys(map(participant_words, value)))
        case int() | float() if not isinstance(value, bool):
            return f"{value:,}"
    return str(value).capitalize() if field == "type" else Field(field).words(value)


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
    if isinstance(first, tuple) or isinstance(second, tuple):
        return any(same_item(left, right) for left in items_of(first) for right in items_of(second))
    return first == second


def pooled(events: Sequence[Event], field: str) -> Event:
    """An event whose list has the items of all of these, each once."""
    if field in ROLES:
        return Event("", participants=distinct(one for event in events for one in value_of(event, field) or ()))
    items: list[str] = []
    for event in events:
        given = map(str, items_of(value_of(event, field)))
        items += [item for item in given if not any(same_item(item, other) for other in items)]
    return Event("", fields={field: tuple(items) or None})


def differ_in_a_choice(one: Event, other: Event, codebook: Codebook) -> bool:
    """Whether they are coded as different things, as an outbreak of cholera and one of measles are."""
    choices = (field for field in codebook.own_fields if field.kind == "choice" and not field.many)
    return any(len({field.value_in(one), field.value_in(other)} - {None}) == 2 for field in choices)


def distinct(participants: Iterable[Participant]) -> tuple[Participant, ...]:
    kept: list[Participant] = []
    for one in participants:
        if not any(compatible_participants(one, other) for other in kept):
            kept.append(one)
    return tuple(kept)
