"""Label projection: carrying a reviewed document's events over to a near copy of it."""

from collections.abc import Callable
from functools import partial

from chainapp.chain.knowledge import Example
from chainapp.chain.resource import Resource
from chainapp.events import Answers, DateRange, Event, Span
from chainapp.events.comparison import items_of, spelling_key
from chainapp.events.document import publication_day
from chainapp.events.evidence import evidence
from chainapp.events.pairing import best_pairing
from chainapp.events.similarity import similarity
from chainapp.nlp.dates import find_dates
from chainapp.nlp.near_copies import changes
from chainapp.nlp.tokens import Text, analyse

CONFIDENCE = 0.99
SAME_STORY_DAYS = 3


class _ChangedError(Exception):
    """The two texts differ in words that an event rests on."""


def carried_over(original: Example, resource: Resource) -> tuple[Event, ...] | None:
    """Project the original's events onto the copy. None if the two differ in anything that an event rests on.

    An event in added text is kept as it was extracted.
    """
    earlier, later = analyse(original.text), analyse(resource.text)
    if (changed := changes(earlier, later)) is None or _has_lost_a_name(original, resource.text):
        return None

    def moved(span: Span | None) -> Span | None:
        if span is None:
            return None
        tokens = [changed.kept.get(index, -1) for index in earlier.tokens_in(span)]
        if not tokens or -1 in tokens:
            raise _ChangedError
        return later.span(tokens[0], tokens[-1] + 1)

    try:
        events = [_respanned(event, moved) for event in original.events]
        added = [event for event in resource.events if _is_added(event, later, changed.added)]
    except _ChangedError:
        return None
    events = [event.but(date=_redated(event.date, original, resource)) for event in events]
    return (*_completed(events, resource.events), *added)


def _has_lost_a_name(original: Example, text: str) -> bool:
    """Whether a labelled name is missing from the copy. It goes by wording, since labels need not have spans."""
    before, after = (f" {spelling_key(one)} " for one in (original.text, text))
    labelled = [one.name for event in original.events for one in (event.place, *event.participants) if one]
    labelled += [str(item) for event in original.events for value in event.fields.values() for item in items_of(value)]
    names = {f" {spelling_key(name)} " for name in labelled}
    return any(name in before and name not in after for name in names)


def _is_added(event: Event, text: Text, added: set[int]) -> bool:
    """Whether the event is told in a new sentence. New words in an old event make the copy a different report."""
    if all(added.isdisjoint(text.tokens_in(span)) for _, span in evidence(event)):
        return False
    sentence = text.sentence_around(text.token_at(event.type_span.start)) if event.type_span else range(0)
    if len(added.intersection(sentence)) <= len(sentence) / 2:
        raise _ChangedError
    return True


def _respanned(event: Event, moved: Callable[[Span | None], Span | None]) -> Event:
    return event.but(
        type_span=moved(event.type_span),
        date=event.date and event.date.but(span=moved(event.date.span)),
        place=event.place and event.place.but(span=moved(event.place.span)),
        participants=tuple(one.but(span=moved(one.span), aliases=()) for one in event.participants),
        killed_span=moved(event.killed_span),
        wounded_span=moved(event.wounded_span),
        field_spans={name: tuple(map(moved, spans)) for name, spans in event.field_spans.items()},
        confidence=CONFIDENCE,
        runners_up=Answers(),
        also=Answers(),
    )


def _redated(date: DateRange | None, original: Example, resource: Resource) -> DateRange | None:
    """The date as the copy means it: if that was published on another day, "yesterday" is another day too."""
    then, now = publication_day(original.published), resource.published_on
    if date is None or then is None or now is None or then == now:
        return date
    read = partial(find_dates, analyse(resource.text), language=resource.language)
    for old, new in zip(read(then), read(now), strict=False):
        if (old.start, old.end) == (date.start, date.end):
            return new
    return date if date.start and abs((now - then).days) <= SAME_STORY_DAYS else DateRange(None, now)


def _completed(events: list[Event], extracted: tuple[Event, ...]) -> list[Event]:
    """Fill in, from the extraction, the fields that the original's labels left out."""
    partners = {}
    if any(event.unlabelled for event in events):
        partners = {pair.right: extracted[pair.left] for pair in best_pairing(extracted, events, similarity)}
    for index, partner in partners.items():
        fields = [name for field in events[index].unlabelled for name in (field, f"{field}_span")]
        events[index] = events[index].but(**{name: getattr(partner, name) for name in fields if hasattr(partner, name)})
    return [event.but(unlabelled=frozenset()) for event in events]
