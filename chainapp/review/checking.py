"""What an event from an analyst must satisfy before it is stored."""

import re

from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.events.evidence import evidence
from chainapp.models import EventType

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
    for field, span in set(evidence(event)) - set(evidence(before)):
        if not 0 <= span.start < span.end <= len(text) or text[span.start : span.end] != span.text:
            raise UserError(f"The evidence for {field} is not the text from {span.start} to {span.end}.")
    still_unlabelled = {field for field in event.unlabelled if getattr(event, field) == getattr(before, field)}
    return event.but(unlabelled=frozenset(still_unlabelled))


def _names(event: Event) -> set[str]:
    """The place and participant names in an event, as opposed to its spans."""
    names = {event.place.name, *event.place.within} if event.place else set()
    return names.union(*({one.name, one.actor or one.name, *one.aliases} for one in event.participants))
