"""A text as tokens and sentences. Everything works on folded words, so that letter case and accents never matter."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from chainapp.core.folding import fold
from chainapp.events import Span
from chainapp.nlp.sentences import split_sentences

_TOKEN = re.compile(r"([^\W\d_]+|\d+(?:[.,]\d+)*|\S)")
_INNER_CAPITAL = re.compile(r"[a-zà-ÿ,] [A-ZÀ-Þ]")
_LONG = 200  # characters


def words_of(phrase: str) -> tuple[str, ...]:
    """The phrase as it would appear in `Text.words`."""
    return tuple(_TOKEN.findall(fold(phrase)))


def word_set(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())


@dataclass(frozen=True, eq=False)
class Text:
    raw: str
    folded: str
    words: list[str]  # folded. Each punctuation mark, hyphen and apostrophe is a token
    starts: list[int]
    ends: list[int]
    sentences: list[range]  # of token indexes
    sentence_of: list[int]  # for each token
    cased: bool  # whether capitals mean anything

    def word(self, index: int) -> str:
        """The token, or "" beyond either end."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def span(self, first: int, stop: int) -> Span:
        return Span.of(self.raw, self.starts[first], self.ends[stop - 1])

    def token_at(self, offset: int) -> int:
        """The token that holds the character, or else the one before it."""
        return max(bisect_right(self.starts, offset) - 1, 0)

    def tokens_in(self, span: Span) -> range:
        return range(self.token_at(span.start), self.token_at(span.end - 1) + 1)

    def sentence_around(self, index: int) -> range:
        return self.sentences[self.sentence_of[min(index, len(self.words) - 1)]]

    def before(self, index: int, count: int) -> list[str]:
        """Up to `count` words of the same sentence that precede the token, in reading order."""
        return self.words[max(index - count, self.sentence_around(index).start) : index]

    def after(self, index: int, count: int) -> list[str]:
        return self.words[index + 1 : min(index + 1 + count, self.sentence_around(index).stop)]

    def is_cased_at(self, index: int) -> bool:
        """Whether capitals mean anything in the token's sentence. In Many Headings They Do Not."""
        return self.cased and self.sentence_of[min(index, len(self.words) - 1)] not in self._headline_style

    @cached_property
    def _headline_style(self) -> set[int]:
        found = set()
        for number, sentence in enumerate(self.sentences):
            long_words = [i for i in sentence[:20] if len(self.words[i]) > 3 and self.words[i].isalpha()]
            is_unfinished = self.words[sentence[-1]] != "."
            if len(long_words) > (2 if is_unfinished else 7) and all(map(self.capitalised, long_words)):
                found.add(number)
        return found

    def is_glued(self, index: int) -> bool:
        """Whether no space comes before the token."""
        return 0 < index < len(self.words) and self.starts[index] == self.ends[index - 1]

    def capitalised(self, index: int) -> bool:
        return 0 <= index < len(self.words) and self.raw[self.starts[index]].isupper()


@lru_cache(maxsize=2)
def analyse(raw: str) -> Text:
    """Tokenise a text and split its sentences. Cached, because each service of a chain asks for the same text."""
    folded = fold(raw)
    pieces = _TOKEN.split(folded)  # a gap, a token, a gap and so on
    offsets = list(accumulate(map(len, pieces)))
    words, starts, ends = pieces[1::2], offsets[:-1:2], offsets[1::2]
    cased = _is_cased(raw)
    sentences = split_sentences(raw, words, starts, ends, cased)
    sentence_of = [number for number, sentence in enumerate(sentences) for _ in sentence]
    return Text(raw, folded, words, starts, ends, sentences, sentence_of, cased)


def _is_cased(raw: str) -> bool:
    sample = raw[:1000]
    if sample.isupper():
        return False
    capitals, small = sum(map(str.isupper, sample)), sum(map(str.islower, sample))
    # In a long text that capitalises only the first word of each sentence, no name has its capital.
    has_names = len(raw) < _LONG or bool(_INNER_CAPITAL.search(raw, 0, 5 * _LONG))
    return 0 < capitals < small and has_names
