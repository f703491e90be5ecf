"""Nearest-neighbour search among reviewed sentences, and their vote on what a new one tells of."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log

import numpy as np

from chainapp.chain.knowledge import ReviewedSentence
from chainapp.extraction.memory.vectors import from_bytes, topic_vector
from chainapp.extraction.trained.features import FeatureMatrix, Floats, Ints

NO_EVENT = ""
_NEIGHBOURS = 3  # whose mean cosine is an outcome's vote. One correction alone has to be three times as close
_LEAST_VOTE = 0.23
_FOR_MANY = 0.03  # more, times the log of the number of corrections, as some of many are close by chance
_LEAD = 1.2  # over the vote of the sentences that were settled otherwise
_NEARBY, _LEAST_COSINE = 10, 0.1


@dataclass(frozen=True, eq=False)
class PrecedentIndex:
    fingerprints: Ints
    extracted: np.ndarray
    settled: np.ndarray
    stored: tuple[bytes, ...]

    @classmethod
    def of(cls, sentences: Iterable[ReviewedSentence]) -> "PrecedentIndex":
        fingerprints, extracted, settled, vectors = list(zip(*sentences, strict=True)) or [()] * 4
        return cls(np.array(fingerprints, np.int64), np.array(extracted, str), np.array(settled, str), vectors)

    @cached_property
    def corrected_types(self) -> frozenset[str]:
        """What was extracted, in the sentences where analysts settled on something else."""
        return frozenset(self.extracted[self.extracted != self.settled].tolist())

    def outcome(self, words: tuple[str, ...], extracted: str, fingerprint: int) -> str:
        """The type that analysts would give a sentence. It is the extracted one unless corrections clearly say not."""
        if extracted not in self.corrected_types:
            return extracted
        cosines = self._cosines_apart_from(words, fingerprint)
        settled = self.settled[cosines.argmax()].item()
        agrees = self.settled == settled
        corrections = agrees & (self.extracted != settled)
        if settled == extracted or not (corrections & (self.extracted == extracted)).any():
            return extracted
        least = _LEAST_VOTE + _FOR_MANY * log(max(corrections.sum() / 5, 1))
        return settled if _vote(cosines[corrections]) >= max(least, _LEAD * _vote(cosines[~agrees])) else extracted

    def nearby(self, words: tuple[str, ...]) -> list[tuple[str, str]]:
        """What was extracted and what was settled, in the sentences that are most like this one."""
        cosines = _cosines(self, words) if self.stored else np.zeros(0)
        rows = [row for row in np.argsort(-cosines)[:_NEARBY] if cosines[row] >= _LEAST_COSINE]
        return list(zip(self.extracted[rows].tolist(), self.settled[rows].tolist(), strict=True))

    def _cosines_apart_from(self, words: tuple[str, ...], fingerprint: int) -> Floats:
        """A document is no precedent for itself, or its replay would be handed the answer."""
        return np.where(self.fingerprints == fingerprint, 0, _cosines(self, words))

    @cached_property
    def postings(self) -> tuple[Ints, Ints, Floats, Floats]:
        """The inverted index: every key in order, with its row and its value. Then the dense features."""
        vectors = FeatureMatrix.joined(list(map(from_bytes, self.stored)))
        order = np.argsort(vectors.keys, kind="stable")
        rows = np.repeat(np.arange(len(vectors)), np.diff(vectors.bounds))
        return vectors.keys[order], rows[order], vectors.values[order], vectors.dense


@lru_cache(maxsize=16)  # a replay asks about the same sentences at the end of every chain
def _cosines(index: PrecedentIndex, words: tuple[str, ...]) -> Floats:
    vector, (keys, rows, values, dense) = topic_vector(list(words)), index.postings
    cosines = dense @ vector.dense[0]
    starts, stops = keys.searchsorted(vector.keys), keys.searchsorted(vector.keys, "right")
    for start, stop, value in zip(starts.tolist(), stops.tolist(), vector.values.tolist(), strict=True):
        if start < stop:
            cosines[rows[start:stop]] += value * values[start:stop]
    return cosines


def _vote(cosines: Floats) -> float:
    return float(np.sort(cosines)[-_NEIGHBOURS:].sum()) / _NEIGHBOURS
