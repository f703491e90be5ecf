"""Bags of words with TF-IDF weights, for comparing two texts."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chainapp.events import Span
from chainapp.events.comparison import spelling_key
from chainapp.nlp.numbers import NUMBER_WORDS, number_at
from chainapp.nlp.stems import stem
from chainapp.nlp.tokens import analyse
from chainapp.nlp.word_lists import listed
from chainapp.nlp.word_vectors import lexicon

_REACH = 300  # characters on either side of a span, in which its sentence is looked for

Vector = NDArray[np.floating]


class Word(NamedTuple):
    written: str
    stem: str  # a number is in digits
    idf: float  # from 0 to 1, estimated from the word's frequency rank


@dataclass(frozen=True)
class BagOfWords:
    """The stems of a text."""

    counts: Counter[str]
    bigrams: frozenset[int]  # hashes of those that follow one another
    weights: dict[str, float]  # TF-IDF, of unit length

    def cosine(self, other: "BagOfWords") -> float:
        return sum(self.weights[one] * other.weights[one] for one in self.weights.keys() & other.weights.keys())


def content_words(text: str) -> list[Word]:
    return [word for word in map(_word, spelling_key(text).split()) if word]


@lru_cache(maxsize=500)
def bag_of(text: str) -> BagOfWords:
    words = content_words(text)
    stems = [word.stem for word in words]
    counts = Counter(stems)
    idf = {word.stem: word.idf for word in words}
    weights = {one: idf[one] ** 2 * (1 + math.log(count)) for one, count in counts.items()}
    length = math.hypot(*weights.values())
    bigrams = frozenset(map(hash, pairwise(stems)))
    return BagOfWords(counts, bigrams, {one: weight / length for one, weight in weights.items()})


def mean_vector(words: Sequence[Word]) -> Vector:
    """The IDF-weighted mean of the words' vectors, of unit length. It is zero if none of them is known."""
    known = lexicon()
    rows = [known.row_of.get(word.written, 0) for word in words]
    total = np.array([word.idf * bool(row) for word, row in zip(words, rows, strict=True)]) @ known.vectors[rows]
    return total / (np.linalg.norm(total) or 1)


def sentence_around(text: str, span: Span) -> Span:
    """The sentence that holds a span. Only its surroundings are analysed, because the text may be a book."""
    offset = max(span.start - _REACH, 0)
    near = analyse(text[offset : span.end + _REACH])
    if not near.words:
        return span
    first, last = (
        near.sentence_around(near.token_at(at - offset)) for at in (span.start, max(span.end - 1, span.start))
    )
    found = near.span(first.start, last.stop)
    return Span.of(text, min(offset + found.start, span.start), max(offset + found.end, span.end))


@lru_cache(maxsize=100_000)
def _word(written: str) -> Word | None:
    if written in listed("function words", "en"):
        return None
    if written.isdigit() or written in NUMBER_WORDS:
        number = number_at(analyse(written), 0)
        figure = str(number[0]) if number else written
        return Word(written, figure, min(0.3 * len(figure), 1))
    known = lexicon().row_of
    rank = known.get(written, len(known))
    idf = math.log1p(rank / 100) / math.log1p(len(known) / 100)
    return Word(written, stem(written), max(idf, 0.1)) if len(written) > 1 else None
