"""Grounding another machine's events: keeping only what can be tied to the text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.errors import ServiceError
from chainapp.events import Codebook, DateRange, Event, Field, FieldValue, Participant, Place, Span
from chainapp.events.comparison import items_of, share_a_day
from chainapp.intake.text import storable
from chainapp.nlp.dates import find_dates
from chainapp.nlp.numbers import number_at
from chainapp.nlp.tokens import analyse, words_of
from chainapp.nlp.tolls import find_tolls, total

MAX_EVENTS = 100
MAX_PARTICIPANTS = 100


def quotation(text: str) -> Span:
    """Words that are said to be somewhere in the text."""
    return Span(0, 0, text)


def grounded(events: Sequence[Event], resource: Resource, knowledge: Knowledge) -> tuple[Event, ...]:
    """Give each value its span, or drop it. An event of an unknown type, or with nothing left, is dropped too."""
    if len(events) > MAX_EVENTS:
        raise ServiceError(f"The service's reply has more than the limit of {MAX_EVENTS} events.")
    types = knowledge.types
    known = {name.casefold(): knowledge.current_type(name) or "" for name in (*knowledge.former_types, *types.parents)}
    evidence = _Evidence(resource)
    typed = (event.but(type=known.get(event.type.replace("_", " ").casefold(), event.type)) for event in events)
    tied = (evidence.event(event, knowledge.codebook) for event in typed if event.type in types.parents)
    return tuple(dict.fromkeys(event for event in tied if event.type_span or event.place or event.participants))


class _Evidence:
    def __init__(self, resource: Resource) -> None:
        self.resource, self.text = resource, analyse(resource.text)
        self.positions: dict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(self.text.words):
            self.positions[word].append(index)

    def event(self, event: Event, codebook: Codebook) -> Event:
        type_span = self._find(event.type_span, "", near=0)
        near = type_span.start if type_span else 0
        participants = (self._participant(each, near) for each in event.participants[:MAX_PARTICIPANTS])
        killed_span = self._toll("killed", event.killed, near)
        wounded_span = self._toll("wounded", event.wounded, near)
        tied = Event(
            type=event.type,
            type_span=type_span,
            date=event.date and self._date(event.date, near),
            place=event.place and self._place(event.place, near),
            participants=tuple(dict.fromkeys(filter(None, participants))),
            killed=event.killed if killed_span else None,
            killed_span=killed_span,
            wounded=event.wounded if wounded_span else None,
            wounded_span=wounded_span,
            confidence=event.confidence if 0 <= (event.confidence or 0) <= 1 else None,
        )
        claimed = codebook.conformed(event)
        for field in codebook.own_fields:
            if field.name in claimed.fields:
                tied = self._with_field(tied, field, claimed, near)
        return tied

    def _with_field(self, tied: Event, field: Field, claimed: Event, near: int) -> Event:
        """A number or a name has to be in the text. A choice, an actor or a flag need not be."""
        value = claimed.fields[field.name]
        spans = {item: self._item(item, near) for item in items_of(value)}
        if value is not None and field.kind in ("number", "names"):
            if not (found := {item: span for item, span in spans.items() if span}):
                return tied
            value = field.checked([span.text for span in found.values()]) if field.kind == "names" else value
            return tied.with_field(field.name, value, found.values())
        cited = [span for span in claimed.field_spans.get(field.name, ()) if self._holds(span)]
        return tied.with_field(field.name, value, () if value is None else cited or filter(None, spans.values()))

    def _item(self, item: FieldValue, near: int) -> Span | None:
        if isinstance(item, bool):
            return None
        written = self._find(None, str(item), near) if isinstance(item, str | float) else None
        return _nearest(self._numbers[item], near) if isinstance(item, int) else written

    def _holds(self, span: Span) -> bool:
        return 0 <= span.start < span.end <= len(self.text.raw) and self.text.raw[span.start : span.end] == span.text

    def _find(self, claimed: Span | None, name: str, near: int) -> Span | None:
        """The claimed span if it holds, and otherwise the same words in any letter case."""
        if claimed and self._holds(claimed):
            return claimed
        words = list(words_of(name or (claimed.text if claimed else "")))
        if not any(word.isalnum() for word in words):
            return None
        starts = (at for at in self.positions[words[0]] if self.text.words[at : at + len(words)] == words)
        return _nearest((self.text.span(at, at + len(words)) for at in starts), near)

    def _participant(self, participant: Participant, near: int) -> Participant | None:
        span = self._find(participant.span, participant.name, near)
        return Participant(participant.role, span.text, span, attribution=participant.attribution) if span else None

    def _place(self, place: Place, near: int) -> Place | None:
        if not (span := self._find(place.span, place.name, near)):
            return None
        if place.lat is None or place.lon is None:
            return Place(span.text, span=span)  # for `geocode` to resolve
        country = place.country if re.fullmatch("[A-Z]{2}", place.country or "") else None
        within = tuple(map(storable, place.within))
        return place.but(name=storable(place.name) or span.text, within=within, country=country, span=span)

    def _date(self, claimed: DateRange, near: int) -> DateRange | None:
        if claimed.span and self._holds(claimed.span):
            return claimed
        # The text's own range is kept: "in March" does not become the day that a model guessed.
        agreeing = {date.span: date for date in self._dates if date.span and share_a_day(date, claimed)}
        exact = [span for span, date in agreeing.items() if (date.start, date.end) == (claimed.start, claimed.end)]
        span = _nearest(exact or agreeing, near)
        return agreeing[span] if span else None

    def _toll(self, kind: str, count: int | None, near: int) -> Span | None:
        if count is None:
            return None
        return _nearest(self._tolls[kind, count] or self._numbers[count], near)

    @cached_property
    def _dates(self) -> list[DateRange]:
        return find_dates(self.text, self.resource.published_on, self.resource.language)

    @cached_property
    def _tolls(self) -> dict[tuple[str, int | None], list[Span]]:
        """The spans of each toll and of each sentence's sum: "two soldiers and a child died" supports three."""
        spans: dict[tuple[str, int | None], list[Span]] = defaultdict(list)
        sentences = defaultdict(list)
        for mention in find_tolls(self.text, self.resource.language):
            spans[mention.kind, mention.count].append(mention.span)
            sentences[mention.kind, self.text.sentence_of[mention.cue]].append(mention)
        for (kind, _), mentions in sentences.items():
            spans[kind, total(mentions)].append(mentions[0].span)
        return spans

    @cached_property
    def _numbers(self) -> dict[int, list[Span]]:
        """The spans of each number in the text that is no part of a date."""
        dated = {index for date in self._dates if date.span for index in self.text.tokens_in(date.span)}
        spans, index = defaultdict(list), 0
        while index < len(self.text.words):
            number = None if index in dated else number_at(self.text, index)
            if number and number[1] > index:
                spans[number[0]].append(self.text.span(index, number[1]))
            index = max(index + 1, number[1] if number else 0)
        return spans


def _nearest(spans: Iterable[Span], offset: int) -> Span | None:
    return min(spans, key=lambda span: abs(span.start - offset), default=None)
