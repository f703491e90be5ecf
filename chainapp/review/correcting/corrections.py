"""An event with one field set to what the analyst entered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from chainapp.errors import UserError
from chainapp.events import DateRange, Event, Field, Participant, Place, Precision, Role, Span
from chainapp.events.comparison import spelling_key
from chainapp.events.event import Attribution
from chainapp.events.wording import date_words
from chainapp.models import EventType
from chainapp.nlp.places.lookup import label, resolve
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.correcting.own_fields import with_entered
from chainapp.review.correcting.source import SourceText
from chainapp.review.correcting.typed import is_unknown, typed_coordinates, typed_date, typed_toll
from chainapp.review.triggers import types_signalled_by


@dataclass(frozen=True)
class EditorInput:
    """One line of an editor."""

    words: str
    span: Span | None = None  # when the words were selected in the text
    choice: str = ""  # when a date or a place was picked from a list: its JSON
    precision: Precision | None = None
    coordinates: str = ""
    role: Role | None = None
    attribution: Attribution | None = None


def corrected(event: Event, field: str, entries: Sequence[EditorInput], source: SourceText) -> Event:
    """The event with one field replaced. A field of one value takes one entry, and a list one per item."""
    entry = entries[0]
    if field == "type":
        return _with_type(event, entry)
    if not (spec := field_named(field)).is_built_in:
        return with_entered(event, spec, [(one.words, one.span) for one in entries], source)
    if field == "date":
        return _with_runner_up(event, field, _date(event.date, entry, source))
    if field == "place":
        return _with_runner_up(event, field, _adjusted(_place(event.place, entry, source), entry))
    if spec.kind == "number":
        return _with_toll(event, spec, entry, source)
    others = [participant for participant in event.participants if participant.role != field]
    entered = [_participant(event, entry, source) for entry in entries if entry.words]
    unique = {(one.role, spelling_key(one.name) or one.name): one for one in [*others, *entered]}
    return event if set(unique.values()) == set(event.participants) else event.but(participants=tuple(unique.values()))


def field_named(name: str) -> Field:
    if not (field := current_knowledge().codebook.field(name)):
        raise UserError(f"The codebook has no field “{name[:60]}”.")
    return field


def type_named(typed: str) -> str:
    """The type with this name, or the only one that starts so."""
    matches = _types_like(typed)
    if not matches and (signalled := types_signalled_by(typed)):
        raise UserError(f"That is not a type. Did you mean {' or '.join(signalled)}?")
    if len(matches) != 1:
        raise UserError(f"Choose one of these types: {', '.join(matches or _types_like(''))}.")
    return matches[0]


def _types_like(typed: str) -> list[str]:
    names, key = list(EventType.objects.values_list("name", flat=True)), spelling_key(typed)
    return [name for name in names if spelling_key(name) == key] or [
        name for name in names if spelling_key(name).startswith(key)
    ]


def located(event: Event) -> Event:
    """The event with its place geocoded, if that has only a name, as when an analyst types it."""
    place = event.place
    if place and place.lat is None and (found := resolve(label(place))):
        return event.but(place=found.but(span=place.span, precision=place.precision or found.precision))
    return event


def _with_type(event: Event, entry: EditorInput) -> Event:
    if entry.span and len(_types_like(entry.words)) != 1:
        return event.but(type_span=entry.span)  # selected words that name no type are evidence for the one that it has
    return event.but(type=type_named(entry.words), type_span=entry.span or event.type_span)


def _with_runner_up(event: Event, field: str, value: Any) -> Event:
    """Set a field, and keep the former value as a runner-up, so that going back to it is as quick."""
    former = getattr(event, field)
    if former is None or former == value:
        return event.but(**{field: value})
    runners_up = tuple(dict.fromkeys([*getattr(event.runners_up, field), former]))
    return event.but(**{field: value}, runners_up=event.runners_up.but(**{field: runners_up}))


def _with_toll(event: Event, field: Field, entry: EditorInput, source: SourceText) -> Event:
    count = typed_toll(entry.words)
    if count == field.value_in(event) and not entry.span:
        return event
    span = None if count is None else entry.span or source.locate_item(field, count)
    return event.but(**{field.name: count, f"{field.name}_span": span})


def _date(current: DateRange | None, entry: EditorInput, source: SourceText) -> DateRange | None:
    if entry.choice:
        return _decoded(entry.choice, DateRange)
    if current and not entry.span and entry.words == date_words(current):
        return current
    if not (date := typed_date(entry.words, source.day)):
        return None
    return date.but(span=entry.span or source.locate_date(date))


def _place(current: Place | None, entry: EditorInput, source: SourceText) -> Place | None:
    if entry.choice:
        place = _decoded(entry.choice, Place)
    elif is_unknown(entry.words) and not entry.span:
        return Place(entry.coordinates) if entry.coordinates else None
    elif current and not entry.span and entry.words == label(current):
        return current
    elif entry.words.lower().startswith("near "):
        place = _place(None, EditorInput(entry.words[5:].strip()), source) or Place(entry.words)
        place = place.but(precision="near") if place.precision == "town" else place
    else:
        # Of the many places with one name, the text's own context has told which is meant.
        mentioned = [place for place in source.places() if _is_called(place, entry.words) and place.precision]
        place = next(iter(mentioned), None) or resolve(entry.words) or Place(entry.words)
    return place.but(span=entry.span or place.span or source.locate(place.name))


def _is_called(place: Place, words: str) -> bool:
    return spelling_key(words) in (spelling_key(place.name), spelling_key(place.span.text if place.span else ""))


def _adjusted(place: Place | None, entry: EditorInput) -> Place | None:
    if place and entry.coordinates:
        lat, lon = typed_coordinates(entry.coordinates)
        place = place.but(lat=lat, lon=lon, precision="exact")
    if place and entry.precision:
        place = place.but(precision=entry.precision)
    return place


def _participant(event: Event, entry: EditorInput, source: SourceText) -> Participant:
    assert entry.role
    known = [
        one for one in (*event.participants, *event.runners_up.participants) if one.name.split() == entry.words.split()
    ]
    known.sort(key=lambda one: one.role != entry.role)
    if known and not entry.span:
        return known[0].but(role=entry.role, attribution=entry.attribution)
    actor = actors.find(entry.words)
    span = entry.span or source.locate(entry.words)
    return Participant(
        entry.role, entry.words, span, attribution=entry.attribution, actor=actor.name if actor else None
    )


def _decoded(choice: str, kind: type) -> Any:
    try:
        return msgspec.json.decode(choice, type=kind)
    except msgspec.DecodeError as error:
        raise UserError("That choice could not be read. Pick it again.") from error
