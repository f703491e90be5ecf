"""Finding any of many phrases in a text, in time that does not depend on how many there are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from chainapp.nlp.tokens import Text

T = TypeVar("T")


class PhraseMatcher(Generic[T]):
    """Sequences of folded words, each with a value. Of two equal phrases the later wins."""

    def __init__(self, entries: Iterable[tuple[tuple[str, ...], T]]) -> None:
        self._values = {words: value for words, value in entries if words}
        self._by_first, self._by_last = self._lengths(0), self._lengths(-1)

    def _lengths(self, end: int) -> dict[str, list[int]]:
        """For each word, the lengths of the phrases that have it at that end, the longest first."""
        lengths = defaultdict(set)
        for words in self._values:
            lengths[words[end]].add(len(words))
        return {word: sorted(counts, reverse=True) for word, counts in lengths.items()}

    def __contains__(self, word: str) -> bool:
        return (word,) in self._values

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter(self._values)

    def at(self, text: Text, index: int) -> tuple[range, T] | None:
        """The longest phrase that starts at the token."""
        if not 0 <= index < len(text.words):
            return None
        for length in self._by_first.get(text.words[index], ()):
            words = tuple(text.words[index : index + length])
            if words in self._values:
                return range(index, index + len(words)), self._values[words]
        return None

    def ending_at(self, text: Text, stop: int) -> range | None:
        """The longest phrase whose last token comes just before `stop`."""
        if not 0 < stop <= len(text.words):
            return None
        for length in self._by_last.get(text.words[stop - 1], ()):
            if length <= stop and tuple(text.words[stop - length : stop]) in self._values:
                return range(stop - length, stop)
        return None

    def find(self, text: Text, within: range | None = None) -> list[tuple[range, T]]:
        """The longest matches from left to right, without overlaps."""
        words = text.words if within is None else text.words[within.start : within.stop]
        firsts, found, done = self._by_first, list[tuple[range, T]](), 0
        if firsts.keys().isdisjoint(words):
            return found
        for index, word in enumerate(words, within.start if within else 0):
            if word in firsts and index >= done and (match := self.at(text, index)):
                found.append(match)
                done = match[0].stop
        return found
