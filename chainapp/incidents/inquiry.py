"""Searching from a source's title, and expanding that query by pseudo-relevance feedback."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import log1p
from typing import NamedTuple

from chainapp.events import Taxonomy
from chainapp.incidents.matching import Matcher, chances
from chainapp.incidents.report_text import OPENING, Account, Search
from chainapp.incidents.words import content_words

TERMS = 5  # the empty one included
_FEEDBACK = 3  # results that terms are drawn from
_STRESS = 3  # times that a term is repeated in its query, or it would hardly change the results


class ExpansionTerm(NamedTuple):
    words: str
    features: Sequence[float]


class Inquiry:
    """Of each document that a query finds, it keeps the event that matches the source best."""

    def __init__(self, source: Account, search: Search, matcher: Matcher, types: Taxonomy) -> None:
        self.source, self._search, self._matcher, self._types = source, search, matcher, types
        self.query = " ".join(word.written for word in content_words(source.headline))
        self.odds: dict[Account, float] = {}
        self._kinship: dict[Account, float] = {source: 1}
        self._first = [one for some in self._found(self.query) for one in some]
        self.page = self.results("")
        self.likeliest = sorted(self.page, key=self.odds.__getitem__, reverse=True)

    def results(self, term: str) -> list[Account]:
        """In the search's own order."""
        found = self._found(
            " ".join([self.query, *term.split()] if " " in term else [self.query, *term.split() * _STRESS])
        )
        new = [one for some in found for one in some if one not in self.odds]
        self.odds |= zip(new, self._matcher.log_odds(self.source, new, self._types, self._first), strict=True)
        return [max(some, key=self.odds.__getitem__) for some in found]

    def chance(self, account: Account) -> float:
        """That it tells of the source's occurrence, if the others on the first page are its rivals."""
        rivals = (self.odds[one] for one in self.page if one is not account)
        return 1 if account is self.source else chances([self.odds[account], *rivals])[0]

    def likeness(self, account: Account) -> float:
        """The same, were it the only result."""
        return 1 if account is self.source else chances([self.odds[account]])[0]

    def kinship(self, account: Account) -> float:
        """The same, by way of the likeliest results: a full report may match those well and a bare source hardly."""
        if account not in self._kinship:
            self._kinship[account] = sum(
                self.chance(one) * self._matcher.likeness(one, account, self._types) for one in self.likeliest[:2]
            )
        return self._kinship[account]

    @cached_property
    def feedback_terms(self) -> list[ExpansionTerm]:
        """The empty term, and the words that stand out in the likeliest results."""
        top, asked = self.likeliest[:_FEEDBACK], {word.stem for word in content_words(self.query)}
        pull: Counter[str] = Counter()
        for one in top:
            chance = self.chance(one)
            pull.update({stem: chance * weight for stem, weight in one.bag.weights.items() if stem not in asked})
        words = {word.stem: word for one in top for word in content_words(f"{one.title} {one.text[:OPENING]}")}
        of_query = [log1p(len(asked)), self.chance(top[0]) if top else 0]
        terms = [ExpansionTerm("", [1, 0, 0, 0, 0, *of_query])]
        for stem, weight in pull.most_common(TERMS - 1):
            if word := words.get(stem):
                shared = sum(stem in one.bag.counts for one in top) / _FEEDBACK
                of_term = [0, 3 * weight, word.rarity, shared, stem in self.source.bag.counts]
                terms.append(ExpansionTerm(word.written, [*of_term, *of_query]))
        return terms

    def _found(self, query: str) -> list[Sequence[Account]]:
        return [some for some in self._search(query) if some and some[0].document != self.source.document]
