"""A document, laid out for finding words in it."""

import datetime
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

from chainapp.ask.words import Cue, cues
from chainapp.events import DateRange, Span
from chainapp.events.document import publication_day
from chainapp.nlp.dates import find_dates
from chainapp.nlp.stems import stemmed, stems_of
from chainapp.nlp.tokens import Text, analyse

LONGEST = 50_000  # characters of a document that are read


@dataclass(frozen=True, eq=False)
class Passages:
    text: Text
    stems: Text
    published: datetime.date | None

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """The tokens that have each stem."""
        found = defaultdict(list)
        for index, word in enumerate(self.stems.words):
            found[word].append(index)
        return dict(found)

    @cached_property
    def cues(self) -> list[tuple[range, Cue]]:
        return list(cues().find(self.stems))

    @cached_property
    def dates(self) -> list[DateRange]:
        return find_dates(self.text, self.published, "en")

    @cached_property
    def _sorted_stems(self) -> list[str]:
        return sorted(self.positions)

    def starting_with(self, prefix: str) -> list[int]:
        stems = self._sorted_stems
        found = takewhile(lambda word: word.startswith(prefix), stems[bisect_left(stems, prefix) :])
        return [at for word in found for at in self.positions[word]]

    def sentences_with(self, cue: Cue) -> set[int]:
        return {self.text.sentence_of[tokens.start] for tokens, told in self.cues if told.bears_out(cue)}

    def mentions(self, name: str) -> list[range]:
        words = list(stems_of(name))
        starts = self.positions.get(words[0], ()) if words else ()
        return [range(at, at + len(words)) for at in starts if self.stems.words[at : at + len(words)] == words]

    def sentence(self, number: int) -> Span:
        tokens = self.text.sentences[number]
        return self.text.span(tokens.start, tokens.stop)


@lru_cache(maxsize=512)
def passages_of(raw: str, published: str) -> Passages:
    text = analyse(raw[:LONGEST])
    return Passages(text, stemmed(text), publication_day(published))
