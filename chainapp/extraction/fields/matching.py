"""How far a text spells out each of many names, such as a field's choices or the register's actors."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from chainapp.extraction.fields.scopes import Scope
from chainapp.extraction.trained.doc import unit_length
from chainapp.extraction.trained.features import Floats, Ints
from chainapp.extraction.trained.word_features import CONTENT, JOINER, NUMBER, Words
from chainapp.nlp.stems import stem
from chainapp.nlp.tokens import words_of

_PREFIX = 5  # letters that two words of one root share: "polio" and "poliomyelitis"
_BY_PREFIX = 0.7
_OUTSIDE = 0.3  # what a word counts for beyond the event's own sentences


class Matches(NamedTuple):
    """Arrays with an entry for each name."""

    coverage: Floats  # the share of its words that the text has, by their idf
    earliness: Floats  # the same, with later words counting for less
    frequency: Floats
    evidence: Floats  # the sum of the idf of those words, so that a long name gains
    tokens: Ints  # where its most telling word first stands, or -1


class NameIndex:
    def __init__(self, wordings: Sequence[Sequence[str]]) -> None:
        """Each name comes as all the ways in which it is written."""
        self.size = len(wordings)
        forms = [(name, _terms(wording)) for name, several in enumerate(wordings) for wording in several]
        forms = [(name, terms) for name, terms in forms if terms]
        self._prefixes = defaultdict[int, set[str]](set)
        for name, terms in forms:
            self._prefixes[name].update(term[:_PREFIX] for term in terms)
        counts = Counter(term for _, term in {(name, term) for name, terms in forms for term in terms})
        self._words = sorted(counts)
        number_of = {term: at for at, term in enumerate(self._words)}
        self._by_stem, self._by_prefix = dict[str, list[int]](), dict[str, list[int]]()
        for term, at in number_of.items():
            self._by_stem.setdefault(stem(term), []).append(at)
            self._by_prefix.setdefault(term[:_PREFIX], []).append(at)
        # A posting for each word of each wording, the most telling word first.
        rarity = Words.of([".", *self._words]).rarity[1:]
        idf = np.array([log((self.size + 1) / counts[term]) / log(self.size + 1) for term in self._words]) * rarity
        postings = [
            (form, at)
            for form, (_, terms) in enumerate(forms)
            for at in sorted(map(number_of.__getitem__, terms), key=lambda at: (-idf[at], at))
        ]
        self._forms, self._terms = np.array(postings, int).reshape(-1, 2).T
        self._names, self._idf = np.array([name for name, _ in forms], int), idf[self._terms]
        self._shares = self._idf / np.bincount(self._forms, self._idf)[self._forms]

    def matches(self, scope: Scope) -> Matches:
        strength, count = np.zeros((2, len(self._words)))
        first = np.full(len(self._words), -1)
        for word, (token, times, is_own) in scope.vocabulary.items():
            alike = (self._by_prefix.get(word[:_PREFIX], ()), _BY_PREFIX), (self._by_stem.get(stem(word), ()), 1)
            for terms, closeness in alike:
                for term in terms:
                    if (here := closeness if is_own else closeness * _OUTSIDE) > strength[term]:
                        strength[term], first[term] = here, token
                    count[term] += times * here / 2
        earliness = strength * scope.earliness(first)
        by_form = [
            np.bincount(self._forms, weights * measure[self._terms], len(self._names))
            for weights, measure in (
                (self._shares, strength),
                (self._shares, earliness),
                (self._shares, np.log1p(count)),
                (self._idf, strength),
            )
        ]
        found = np.flatnonzero(strength[self._terms])[::-1]
        form_tokens, tokens = np.full(len(self._names), -1), np.full(self.size, -1)
        form_tokens[self._forms[found]] = first[self._terms[found]]
        best_last = np.argsort(by_form[0], kind="stable")
        tokens[self._names[best_last]] = form_tokens[best_last]
        coverage, early, frequency, evidence = map(self._best, by_form)
        return Matches(coverage, early, frequency, evidence, tokens)

    def extent(self, scope: Scope, name: int, token: int) -> range | None:
        """The run of the name's words around a token. None for -1."""
        if token < 0:
            return None
        terms, words, ends = self._prefixes[name], scope.text.words, [token, token]
        for side, step in enumerate((-1, 1)):
            for at in range(token + step, token + 12 * step, step):
                if at not in scope.text.sentence_around(token):
                    break
                if words[at][:_PREFIX] in terms:
                    ends[side] = at
                elif scope.words.kinds[at] != JOINER:
                    break
        return range(ends[0], ends[1] + 1)

    def meanings(self, scope: Scope) -> Floats:
        """For each name, the mean over its words of the greatest cosine to a word of the scope."""
        own = scope.vectors[scope.own_tokens[:300] - scope.tokens[0]]
        closest = (self._vectors @ own.T).max(axis=1)
        return self._best(np.bincount(self._forms, self._shares * closest[self._terms], len(self._names)))

    @cached_property
    def _vectors(self) -> Floats:
        return unit_length(Words.of([".", *self._words]).vectors[1:])

    def _best(self, by_form: ArrayLike) -> Floats:
        best = np.zeros(self.size)
        np.maximum.at(best, self._names, by_form)
        return best


def _terms(wording: str) -> set[str]:
    tokens = [".", *words_of(wording)]
    kinds = Words.of(tokens).kinds
    return {token for token, kind in zip(tokens, kinds, strict=True) if kind in (CONTENT, NUMBER)}
