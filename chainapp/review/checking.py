"""What an event from an analyst must satisfy before it is stored."""

import re

from chainapp.errors import UserError
from chainapp.events import Codebook, Event
from chainapp.events.comparison import items_of
from chainapp.events.evidence import evidence
from chainapp.models import EventType
from chainapp.registry.knowledge import current_knowledge

MAX_PARTICIPANTS = 200
MAX_NAME_LENGTH = 500


def checked(event: Event, text: str, before: Event | None = None) -> Event:
    """Validate an event and return it as it will be stored. Values kept from `before` are let through."""
    before = before or Event("")
    try:
        Event.from_json(event.to_json())
    except ValueError as error:
        raise UserError(f"That is not a valid event: {error}.") from error
    if event.type != before.type and event.type not in (types := EventType.objects.values_list("name", flat=True)):
        raise UserError(f"There is no type “{event.type}”. The types are: {', '.join(types)}.")
    if event.place and event.place.country and not re.fullmatch("[A-Z]{2}", event.place.country):
        raise UserError("A country is given by its two-letter ISO code, such as PK.")
    if len(event.participants) > max(MAX_PARTICIPANTS, len(before.participants)):
        raise UserError(f"An event can have at most {MAX_PARTICIPANTS} participants.")
    for name in _names(event) - _names(before):
        if not name.strip() or len(name) > MAX_NAME_LENGTH or "\0" in name:
            raise UserError(f"A name has from 1 to {MAX_NAME_LENGTH} printable characters.")
    codebook = current_knowledge().codebook
    before = codebook.updated(before)
    event = _with_checked_fields(codebook.updated(event), before, codebook)
    for field, span in set(evidence(event)) - set(evidence(before)):
        if not 0 <= span.start < span.end <= len(text) or text[span.start : span.end] != span.text:
            raise UserError(f"The evidence for {field} is not the text from {span.start} to {span.end}.")
    still_unlabelled = {field for field in event.unlabelled if getattr(event, field) == getattr(before, field)}
    return event.but(unlabelled=frozenset(still_unlabelled))


def _with_checked_fields(event: Event, before: Event, codebook: Codebook) -> Event:
    """The event with the desk's own fields as they are stored. It may keep a choice that has since been retired."""
    values = dict(event.fields)
    for name in dict.fromkeys([*event.fields, *event.field_spans]):
        value, was = event.fields.get(name), before.fields.get(name)
        if name in before.fields and value == was:
            continue
        if not (field := codebook.field(name)) or field.is_built_in:
            names = ", ".join(one.name for one in codebook.own_fields) or "none"
            raise UserError(f"“{name[:60]}” is not one of the desk's own fields, which are: {names}.")
        if name not in values:
            raise UserError(f"There is evidence for “{name}”, but no value.")
        try:
            values[name] = field.but(choices=(*field.choices, *map(str, items_of(was)))).checked(value)
        except ValueError as error:
            raise UserError(f"{error}.") from error
    spans = {name: found for name, found in event.field_spans.items() if values[name] is not None}
    return event.but(fields=values, field_spans=spans)


def _names(event: Event) -> set[str]:
    """The place and participant names in an event, as opposed to its spans."""
    names = {event.place.name, *event.place.within} if event.place else set()
    return names.union(*({one.name, one.actor or one.name, *one.aliases} for one in event.participants))
