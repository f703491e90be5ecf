"""All that the rules know of one document before they look for events in it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import Generic, TypeVar

from chainapp.events import DateRange, Place
from chainapp.extraction.rules.triggers import type_cues
from chainapp.nlp.dates import find_dates, own_day
from chainapp.nlp.places.mentions import PlaceMention, find_places
from chainapp.nlp.tokens import Text
from chainapp.nlp.tolls import TollMention, find_tolls
from chainapp.nlp.wording import Wording

T = TypeVar("T")
_RECENT = timedelta(days=45)


class Positioned(Generic[T]):
    """Annotations indexed by their first token, to be looked up by a range of tokens."""

    def __init__(self, items: Sequence[tuple[int, T]]) -> None:
        self._items = sorted(items, key=lambda item: item[0])
        self._starts = [start for start, _ in self._items]

    def within(self, tokens: range) -> list[T]:
        first, stop = bisect_left(self._starts, tokens.start), bisect_left(self._starts, tokens.stop)
        return [item for _, item in self._items[first:stop]]


class RuleContext(Wording):
    """A document's tokens with its dates, places, tolls and type cues, each found on first use."""

    def __init__(self, text: Text, language: str, published: date | None, aliases: Mapping[str, Place]) -> None:
        super().__init__(text, language)
        self.published, self.aliases = published, aliases
        self.everything = range(len(text.words))

    def day_at(self, token: int) -> date | None:
        """The day on which this part of the text was written."""
        return own_day(self.text, self.published, self.language, token)

    @cached_property
    def dates(self) -> Positioned[DateRange]:
        """The dates that may be an event's. That of "police said on Tuesday" is left out."""
        found = ((self.tokens_of(when), when) for when in find_dates(self.text, self.published, self.language))
        return Positioned([(tokens.start, when) for tokens, when in found if not self._dates_a_statement(tokens)])

    @cached_property
    def places(self) -> Positioned[PlaceMention]:
        return Positioned(
            [(found.tokens.start, found) for found in find_places(self.text, self.language, self.aliases)]
        )

    @cached_property
    def tolls(self) -> Positioned[TollMention]:
        return Positioned([(toll.cue, toll) for toll in find_tolls(self.text, self.language)])

    @cached_property
    def type_cues(self) -> Positioned[tuple[range, frozenset[str]]]:
        return Positioned(
            [(tokens.start, (tokens, types)) for tokens, types in type_cues(self.language).find(self.text)]
        )

    def tokens_of(self, when: DateRange) -> range:
        return self.text.tokens_in(when.span) if when.span else range(0)

    def sites(self, tokens: range) -> list[PlaceMention]:
        return [mention for mention in self.places.within(tokens) if mention.role != "dateline"]

    def casualties(self, tokens: range) -> list[TollMention]:
        return [toll for toll in self.tolls.within(tokens) if toll.count != 0]

    def is_old(self, when: DateRange) -> bool:
        today = self.day_at(self.tokens_of(when).start)
        return bool(today and when.end < today - _RECENT) or self.is_long(when)

    def is_history(self, when: DateRange) -> bool:
        today = self.day_at(self.tokens_of(when).start)
        return bool(today and (today - when.end).days > 365)

    def is_long(self, when: DateRange) -> bool:
        return bool(when.start and when.end - when.start > _RECENT)

    def is_ahead(self, when: DateRange) -> bool:
        today = self.day_at(self.tokens_of(when).start)
        return bool(today and when.start and when.start > today + timedelta(days=1))

    def is_heading(self, tokens: range) -> bool:
        sentence = self.text.sentence_around(tokens.start)
        is_unfinished = self.text.words[sentence[-1]] not in ".!?\"')"
        return is_unfinished and self.text.sentence_of[sentence.start] < 2 and sentence.stop < len(self.text.words)

    def _dates_a_statement(self, tokens: range) -> bool:
        text = self.text
        if text.before(tokens.start, 2) == ["as", "of"]:
            return True
        totals = (toll for toll in self.tolls.within(self.around(tokens, 25, 0)) if toll.is_latest)
        if any(0 < tokens.start - text.token_at(toll.span.start) <= 3 for toll in totals):  # "rose to 14 on Monday"
            return True
        if self.language == "en" and self.starts("speech", tokens.stop) and not self.starts("according", tokens.stop):
            return not self._claims_lives(tokens.stop)
        verb = self.phrases("speech").ending_at(text, self.skip_back(tokens.start, "before a date"))
        # In "police said Monday's attack..." and "clashes were reported on Monday", the day is the event's.
        return bool(
            verb and text.word(tokens.stop) != "'" and not self.is_passive(verb.start) and not self._is_participle(verb)
        )

    def _claims_lives(self, verb: int) -> bool:
        return self.starts("claim", verb) and self.has_any(range(verb, verb + 7), "deaths", "killing")

    def _is_participle(self, verb: range) -> bool:
        """Whether a Spanish verb is a participle with no auxiliary, as in "un incendio declarado el lunes"."""
        return self.text.words[verb.start].endswith(("ado", "ada", "ados", "adas")) and self.text.word(
            verb.start - 1
        ) not in {"ha", "han"}
