"""Finding any of many phrases in a text, in time that does not depend on how many there are."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from chainapp.text.tokens import Text

T = TypeVar("T")


class Phrases(Generic[T]):
    """Sequences of folded words, each with a value. Of two equal phrases the later wins."""

    def __init__(self, entries: Iterable[tuple[tuple[str, ...], T]]) -> None:
        self._values = {words: value for words, value in entries if words}
        lengths: dict[str, set[int]] = {}
        for words in self._values:
            lengths.setdefault(words[0], set()).add(len(words))
        self._lengths = {first: sorted(counts, reverse=True) for first, counts in lengths.items()}

    def __contains__(self, word: str) -> bool:
        return (word,) in self._values

    def at(self, text: Text, index: int) -> tuple[range, T] | None:
        """The longest phrase that starts at the token."""
        for length in self._lengths.get(text.word(index), ()):
            words = tuple(text.words[index : index + length])
            if words in self._values:
                return range(index, index + len(words)), self._values[words]
        return None

    def end_of(self, text: Text, index: int) -> int:
        """The token after the phrase that starts here, or `index` itself if none does."""
        return found[0].stop if (found := self.at(text, index)) else index

    def ending_at(self, text: Text, stop: int, longest: int = 5) -> range | None:
        """The longest phrase whose last token comes just before `stop`."""
        for first in range(max(stop - longest, 0), stop):
            if text.words[first] in self._lengths and tuple(text.words[first:stop]) in self._values:
                return range(first, stop)
        return None

    def find(self, text: Text, within: range | None = None) -> Iterator[tuple[range, T]]:
        """From left to right, without overlaps."""
        tokens, done, firsts = range(len(text.words)) if within is None else within, 0, self._lengths
        for index in [
            i for i, word in enumerate(text.words[tokens.start : tokens.stop], tokens.start) if word in firsts
        ]:
            if index >= done and (found := self.at(text, index)):
                done = found[0].stop
                yield found

    def occur_in(self, text: Text, within: range) -> bool:
        return next(self.find(text, within), None) is not None

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter(self._values)
