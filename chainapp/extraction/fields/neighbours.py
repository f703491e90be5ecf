"""Nearest neighbours among the reviewed events, by the cosine of their tf-idf vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from chainapp.extraction.fields.scopes import Scope
from chainapp.extraction.trained.doc import unit_length
from chainapp.extraction.trained.features import Floats, Ints

_FACT = 0.25  # the weight of an event's type, family, country or province beside its words


@dataclass(frozen=True, eq=False)
class NeighbourIndex:
    """An inverted index: a posting for each term of each event, sorted by term."""

    terms: Ints
    events: Ints
    frequencies: Floats

    @classmethod
    def of(cls, scopes: Sequence[Scope]) -> Self:
        if not scopes:
            return cls(np.zeros(0, np.uint32), np.zeros(0, np.int32), np.zeros(0, np.float16))
        terms, frequencies = zip(*map(_bag, scopes), strict=True)
        events = np.repeat(np.arange(len(scopes), dtype=np.int32), [len(one) for one in terms])
        order = np.argsort(every := np.concatenate(terms), kind="stable")
        return cls(every[order], events[order], np.concatenate(frequencies)[order].astype(np.float16))

    @cached_property
    def size(self) -> int:
        return int(self.events.max(initial=-1)) + 1

    @cached_property
    def _weights(self) -> Floats:
        _, counts = np.unique(self.terms, return_counts=True)
        weights = self.frequencies * np.repeat(self._idf(counts), counts)
        return weights / np.sqrt(np.bincount(self.events, weights**2))[self.events]

    def similarities(self, scope: Scope) -> Floats:
        """How like each reviewed event this one is, from 0 to 1."""
        terms, frequencies = _bag(scope)
        starts = np.searchsorted(self.terms, terms)
        counts = np.searchsorted(self.terms, terms, "right") - starts
        postings = np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        query = np.repeat(unit_length(frequencies * self._idf(counts)), counts)
        return np.bincount(self.events[postings], query * self._weights[postings], self.size).astype(float)

    def _idf(self, counts: Ints) -> Floats:
        return np.log((self.size + 2) / (counts + 1))


def _bag(scope: Scope) -> tuple[Ints, Floats]:
    stems, weights = scope.terms
    return np.append(stems, scope.facts), np.append(weights, [_FACT] * len(scope.facts))
