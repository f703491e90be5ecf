"""What the rules find in a document. The networks choose among these, and learn how far to trust them."""

import datetime
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from chainapp.events import DateRange, Event, Role
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import Ints
from chainapp.nlp.dates import find_dates, own_day
from chainapp.nlp.numbers import NUMBER_WORDS, number_at
from chainapp.nlp.places.mentions import PlaceMention, find_places
from chainapp.nlp.tolls import Kind, find_tolls, total


@dataclass(frozen=True)
class StatedToll:
    kind: Kind
    count: int
    tokens: range
    is_firm: bool


class RuleCandidates:
    def __init__(self, doc: Doc, sentences: Ints) -> None:
        self.doc, self.context = doc, doc.context
        self._sentences = set(sentences.tolist())

    @cached_property
    def events(self) -> list[Event]:
        """The events that the rule extractor finds from the triggers in the sentences."""
        text, context = self.doc.text, self.context
        if self._sentences.isdisjoint(text.sentence_of[hit.tokens.start] for hit in self.doc.hits):
            return []
        return context.rules.extractor.events_in(self._sentences, text, context.language, context.published)

    def events_like(self, name: str) -> list[Event]:
        """The rules' events of this type or of a subtype."""
        return [event for event in self.events if name in self.context.rules.knowledge.types.lineage(event.type)]

    def sentence_of(self, event: Event) -> int:
        return self.doc.sentence_at(event.type_span) if event.type_span else 0

    def known_name(self, first: int, last: int) -> str | None:
        """If the tokens are a known actor's alias, its name in the desk's register, or "" if that lacks it."""
        found = self.context.rules.register.at(self.doc.text, first)
        return (found[1] or "") if found and found[0][-1] == last else None

    @cached_property
    def ruled_names(self) -> list[tuple[Role, int, int]]:
        """The role, first token and last token of each participant in the rules' events."""
        named = [one for event in self.events for one in event.participants]
        spans = [(one.role, self.doc.text.tokens_in(one.span)) for one in named if one.span]
        return [(role, tokens.start, tokens[-1]) for role, tokens in spans]

    def day_of(self, sentence: int) -> datetime.date | None:
        text = self.doc.text
        return own_day(text, self.context.published, self.context.language, text.sentences[sentence].start)

    @cached_property
    def dates(self) -> list[DateRange]:
        return find_dates(self.doc.text, self.context.published, self.context.language)

    @cached_property
    def places(self) -> list[PlaceMention]:
        return find_places(self.doc.text, self.context.language, self.context.rules.knowledge.places_by_key)

    @cached_property
    def tolls(self) -> list[StatedToll]:
        """The casualty counts that the text states, one for each sentence and kind."""
        text, groups = self.doc.text, defaultdict(list)
        for toll in find_tolls(text, self.context.language):
            if toll.count is not None:
                groups[self.doc.sentence_at(toll.span), toll.kind, toll.is_firm].append(toll)
        return [
            StatedToll(kind, total(tolls) or 0, text.tokens_in(tolls[0].span), is_firm)
            for (_, kind, is_firm), tolls in groups.items()
        ]

    @cached_property
    def numbers(self) -> list[tuple[int, range]]:
        text, found, done = self.doc.text, [], 0
        for at in [at for at, word in enumerate(text.words) if word in NUMBER_WORDS or word[0].isdigit()]:
            if at >= done and (number := number_at(text, at, self.context.language)):
                done = number[1]
                found.append((number[0], range(at, done)))
        return found
