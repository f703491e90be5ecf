"""The phrases that could name a participant, and what a network needs to know of each to tell its role."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import FeatureMatrix, Floats, Ints, paired
from chainapp.extraction.trained.word_features import CONTENT, GRAMMAR, JOINER, NUMBER

LONGEST = 7  # tokens
_REACH = 6  # content words on each side
_NEARNESS = 0.6 * 0.75 ** np.arange(_REACH, dtype=np.float32)


@dataclass(frozen=True)
class CandidateSpans:
    """Phrase i is the tokens from `firsts[i]` to `lasts[i]`, both included."""

    firsts: Ints
    lasts: Ints

    @classmethod
    def of(cls, doc: Doc, sentences: Ints) -> Self:
        kinds = doc.words.kinds
        is_edge = (kinds <= NUMBER) & np.isin(doc.sentence_of, sentences)
        breaks = np.cumsum(kinds >= GRAMMAR) + doc.sentence_of
        firsts = np.flatnonzero(is_edge).repeat(LONGEST)
        lasts = firsts + np.tile(np.arange(LONGEST), len(firsts) // LONGEST)
        firsts, lasts = firsts[lasts < len(kinds)], lasts[lasts < len(kinds)]
        whole = is_edge[lasts] & (breaks[firsts] == breaks[lasts])
        return cls(firsts[whole], lasts[whole])

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, chosen: Ints | slice) -> "CandidateSpans":
        return CandidateSpans(self.firsts[chosen], self.lasts[chosen])


class SpanFeaturizer:
    """Features for the phrases of one document. Token -1 is padding that stands beyond a sentence's ends."""

    def __init__(self, doc: Doc) -> None:
        self.doc, words = doc, doc.words
        is_content = words.kinds == CONTENT
        self.word, self.stem, self.ending = map(_padded, (words.codes, words.stems, words.endings))
        self.broad, self.narrow = _padded(words.broad), _padded(words.narrow)
        self.vectors, self.shapes = _padded(words.vectors), _padded(words.shapes)
        self.grammar = _padded(np.where(is_content, words.inflections, words.codes))
        self.content = np.pad(np.flatnonzero(is_content), _REACH, constant_values=-1)
        self.content_before = np.append(0, np.cumsum(is_content)) + _REACH
        self.codes_before = np.append(0, np.cumsum(words.codes, dtype=np.int64))
        self.joiners = np.cumsum(words.kinds == JOINER)

    def features(self, phrases: CandidateSpans) -> FeatureMatrix:
        first, last = phrases.firsts, phrases.lasts
        sentence = self.doc.sentence_of[first]
        start, stop = self.doc.bounds[sentence], self.doc.bounds[sentence + 1]
        steps = np.arange(_REACH)[:, None]
        # Nearest first: the tokens on each side, then the content words on each side.
        sides = (
            first - 1 - steps[:3],
            last + 1 + steps[:3],
            self.content[self.content_before[first] - 1 - steps],
            self.content[self.content_before[last + 1] + steps],
        )
        around = [np.where((start <= tokens) & (tokens < stop), tokens, -1) for tokens in sides]
        return FeatureMatrix.of_table(self._codes(first, last, around), self._numbers(first, last, around))

    def _codes(self, first: Ints, last: Ints, around: list[Ints]) -> Ints:
        (left, left2, left3), (right, right2, right3), before, after = around
        word, stem, grammar, length = self.word, self.stem, self.grammar, last - first
        second, second_last = np.where(length > 0, first + 1, -1), np.where(length > 0, last - 1, -1)
        edges = first, last, left, right
        columns = [
            *(values[token] for values in (word, self.broad, self.narrow, self.ending) for token in edges),
            *(word[token] for token in (second, second_last, left2, right2)),
            *(stem[token] for token in (last, *before[:2], *after[:2])),
            *(self.narrow[token] for token in (*before[:2], *after[:2])),
            self.codes_before[last + 1] - self.codes_before[first],
            paired(length, self.joiners[last] - self.joiners[first]),
            paired(word[left2], word[left]),
            paired(word[right], word[right2]),
            paired(word[left], word[first]),
            paired(word[last], word[right]),
            paired(stem[before[0]], grammar[left]),
            paired(stem[before[1]], grammar[left]),
            paired(stem[after[0]], grammar[right]),
            paired(grammar[left], grammar[right]),
            paired(paired(grammar[left3], grammar[left2]), grammar[left]),
            paired(paired(grammar[right3], grammar[right2]), grammar[right]),
            paired(paired(grammar[first], grammar[last]), length),
        ]
        placed = paired(np.array(columns, np.uint32).T, np.arange(len(columns)))
        # The words on each side also count wherever they stand.
        loose = [paired(stem[side], len(columns) + number).T for number, side in enumerate((before, after))]
        return np.hstack([placed, *loose])

    def _numbers(self, first: Ints, last: Ints, around: list[Ints]) -> Floats:
        (left, left2, _), (right, right2, _), before, after = around
        parts = [
            *(self.vectors[token] for token in (first, last, left, right)),
            *(np.tensordot(_NEARNESS, self.vectors[side], 1) for side in (before, after)),
            self.doc.sentence_vectors[self.doc.sentence_of[first]] * 4,
            *(self.shapes[token] for token in (first, last, left, right, left2, right2)),
            (last - first)[:, None] == np.arange(4),
        ]
        if self.doc.embeddings is not None:
            parts += [self.doc.embeddings[first], self.doc.embeddings[last]]
        return np.hstack(parts)


def _padded(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([values, np.zeros_like(values[:1])])
