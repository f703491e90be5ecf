"""All that the rules know of one document before they look for events in it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import Generic, TypeVar

from chainapp.events import DateRange, Place
from chainapp.gazetteers.triggers import signs
from chainapp.places.mentions import Mention, find_places
from chainapp.text.dates import find_dates, own_day
from chainapp.text.lexicon import listed
from chainapp.text.tokens import Text
from chainapp.text.tolls import TollMention, find_tolls

T = TypeVar("T")
_RECENT = timedelta(days=45)


class Positioned(Generic[T]):
    """Things by the token at which each starts, to be asked for by stretch."""

    def __init__(self, items: Sequence[tuple[int, T]]) -> None:
        self._items = sorted(items, key=lambda item: item[0])
        self._starts = [start for start, _ in self._items]

    def within(self, tokens: range) -> list[T]:
        first, stop = bisect_left(self._starts, tokens.start), bisect_left(self._starts, tokens.stop)
        return [item for _, item in self._items[first:stop]]


class Reading:
    def __init__(self, text: Text, language: str, published: date | None, aliases: Mapping[str, Place]) -> None:
        self.text, self.language, self.published, self.aliases = text, language, published, aliases
        self.everything = range(len(text.words))

    @cached_property
    def today(self) -> date | None:
        return own_day(self.text, self.published, self.language)

    @cached_property
    def dates(self) -> Positioned[DateRange]:
        """Those that may date an event, which "police said on Tuesday" does not."""
        found = ((self.tokens_of(when), when) for when in find_dates(self.text, self.published, self.language))
        return Positioned([(tokens.start, when) for tokens, when in found if not self._dates_a_statement(tokens)])

    @cached_property
    def places(self) -> Positioned[Mention]:
        return Positioned(
            [(found.tokens.start, found) for found in find_places(self.text, self.language, self.aliases)]
        )

    @cached_property
    def tolls(self) -> Positioned[TollMention]:
        return Positioned([(toll.cue, toll) for toll in find_tolls(self.text, self.language)])

    @cached_property
    def signs(self) -> Positioned[tuple[range, frozenset[str]]]:
        return Positioned([(tokens.start, (tokens, types)) for tokens, types in signs(self.language).find(self.text)])

    def tokens_of(self, when: DateRange) -> range:
        return self.text.tokens_in(when.span) if when.span else range(0)

    def sites(self, tokens: range) -> list[Mention]:
        return [mention for mention in self.places.within(tokens) if mention.role != "dateline"]

    def casualties(self, tokens: range) -> list[TollMention]:
        return [toll for toll in self.tolls.within(tokens) if toll.count != 0]

    def is_old(self, when: DateRange) -> bool:
        return bool(self.today and when.end < self.today - _RECENT) or self.is_long(when)

    def is_long(self, when: DateRange) -> bool:
        return bool(when.start and when.end - when.start > _RECENT)

    def is_ahead(self, when: DateRange) -> bool:
        return bool(self.today and when.start and when.start > self.today + timedelta(days=1))

    def has(self, name: str, tokens: range) -> bool:
        """Whether a phrase of the list starts among the tokens."""
        return listed(name, self.language).occur_in(self.text, tokens)

    def starts(self, name: str, index: int) -> bool:
        return listed(name, self.language).at(self.text, index) is not None

    def precedes(self, name: str, index: int) -> bool:
        return listed(name, self.language).ending_at(self.text, index) is not None

    def found(self, name: str, tokens: range) -> list[range]:
        return [found for found, _ in listed(name, self.language).find(self.text, tokens)]

    def skip_back(self, index: int, *names: str) -> int:
        """Where the run of phrases from these lists that ends before the token begins."""
        floor = max(self.text.sentence_around(index).start, index - 10)
        while index > floor:
            leads = [
                lead.start for name in names if (lead := listed(name, self.language).ending_at(self.text, index, 3))
            ]
            if not leads:
                break
            index = min(leads)
        return index

    def around(self, tokens: range, before: int, after: int) -> range:
        """The tokens with some on either side, inside their sentence."""
        sentence = self.text.sentence_around(tokens.start)
        return range(max(tokens.start - before, sentence.start), min(tokens.stop + after, sentence.stop))

    def is_heading(self, sentence: range) -> bool:
        is_unfinished = self.text.words[sentence[-1]] not in ".!?\"')"
        return is_unfinished and self.text.sentence_of[sentence.start] < 2 and sentence.stop < len(self.text.words)

    def _dates_a_statement(self, tokens: range) -> bool:
        before = range(self.around(tokens, 4, 0).start, tokens.start)
        if verbs := self.found("speech", before):
            between = self.text.words[verbs[-1].stop : tokens.start]
            if all(
                word in {"on", "late", "early", "reporters", "afp", "reuters", "ce", "le", "el", "este"}
                for word in between
            ):
                # In "police said Monday's attack..." and "clashes were reported on Monday" it is the event's.
                return self.text.word(tokens.stop) != "'" and not self.precedes("passive", verbs[-1].start)
        return self.language == "en" and self.text.word(tokens.stop) in {
            "said",
            "told",
            "announced",
            "confirmed",
            "condemned",
        }
