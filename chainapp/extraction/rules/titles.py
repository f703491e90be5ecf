"""A title that is given apart from the text is read as its first line, but no span can point into it."""

from typing import TypeVar

from chainapp.events import DateRange, Event, Participant, Place, Span
from chainapp.nlp.tokens import analyse
from chainapp.nlp.tolls import find_tolls

Spanned = TypeVar("Spanned", DateRange, Participant, Place)


def may_add(title: str, raw: str, events: list[Event], language: str) -> bool:
    """Whether the text alone leaves out something that its title may have."""
    if not title or title in raw[: 2 * len(title)]:
        return False
    if not (events and events[0].place):
        return True
    return events[0].killed is None and events[0].wounded is None and bool(find_tolls(analyse(title), language))


def without_heading(event: Event, length: int) -> Event:
    """The event with spans for a text that lacks the first `length` characters."""

    def moved(span: Span | None) -> Span | None:
        return Span(span.start - length, span.end - length, span.text) if span and span.start >= length else None

    def value(found: Spanned) -> Spanned:
        return found.but(span=moved(found.span))

    others = event.runners_up
    return event.but(
        date=event.date and value(event.date),
        place=event.place and value(event.place),
        participants=tuple(map(value, event.participants)),
        type_span=moved(event.type_span),
        killed_span=moved(event.killed_span),
        wounded_span=moved(event.wounded_span),
        runners_up=others.but(date=tuple(map(value, others.date)), place=tuple(map(value, others.place))),
    )
