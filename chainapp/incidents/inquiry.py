"""Searching from a source's title, and expanding that query by pseudo-relevance feedback."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import log1p
from typing import NamedTuple

from chainapp.events import Taxonomy
from chainapp.incidents.matching import Matcher, softmax_with_null
from chainapp.incidents.report_text import OPENING, ReportText, Search
from chainapp.incidents.words import content_words

TERMS = 5  # the empty one included
_FEEDBACK_DOCUMENTS = 3  # results that terms are drawn from
_TERM_REPEATS = 3  # times that a term is repeated in its query, or it would hardly change the results


class ExpansionTerm(NamedTuple):
    words: str
    features: Sequence[float]


class Inquiry:
    """The searches for one source. Of each document found, it keeps the event that matches the source best."""

    def __init__(self, source: ReportText, search: Search, matcher: Matcher, types: Taxonomy) -> None:
        self.source, self._search, self._matcher, self._types = source, search, matcher, types
        self.query = " ".join(word.written for word in content_words(source.headline))
        self.log_odds: dict[ReportText, float] = {}
        self._transitive: dict[ReportText, float] = {source: 1}
        self._first = [one for some in self._found(self.query) for one in some]
        self.page = self.results("")
        self.likeliest = sorted(self.page, key=self.log_odds.__getitem__, reverse=True)

    def results(self, term: str) -> list[ReportText]:
        """The results of the query expanded with a term, in the search's own order."""
        found = self._found(
            " ".join([self.query, *term.split()] if " " in term else [self.query, *term.split() * _TERM_REPEATS])
        )
        new = [one for some in found for one in some if one not in self.log_odds]
        self.log_odds |= zip(new, self._matcher.log_odds(self.source, new, self._types, self._first), strict=True)
        return [max(some, key=self.log_odds.__getitem__) for some in found]

    def probability(self, report: ReportText) -> float:
        """The probability that a report is of the source's occurrence, against the others on the first page."""
        rivals = (self.log_odds[one] for one in self.page if one is not report)
        return 1 if report is self.source else softmax_with_null([self.log_odds[report], *rivals])[0]

    def pair_probability(self, report: ReportText) -> float:
        """The probability that a report is of the source's occurrence, were it the only result."""
        return 1 if report is self.source else softmax_with_null([self.log_odds[report]])[0]

    def transitive_probability(self, report: ReportText) -> float:
        """The probability of a match through the likeliest results, which a full report fits better than a source."""
        if report not in self._transitive:
            self._transitive[report] = sum(
                self.probability(one) * self._matcher.pair_probability(one, report, self._types)
                for one in self.likeliest[:2]
            )
        return self._transitive[report]

    @cached_property
    def feedback_terms(self) -> list[ExpansionTerm]:
        """The empty term, and the words that stand out in the likeliest results."""
        top, asked = self.likeliest[:_FEEDBACK_DOCUMENTS], {word.stem for word in content_words(self.query)}
        term_weights: Counter[str] = Counter()
        for one in top:
            probability = self.probability(one)
            term_weights.update(
                {stem: probability * weight for stem, weight in one.bag.weights.items() if stem not in asked}
            )
        words = {word.stem: word for one in top for word in content_words(f"{one.title} {one.text[:OPENING]}")}
        of_query = [log1p(len(asked)), self.probability(top[0]) if top else 0]
        terms = [ExpansionTerm("", [1, 0, 0, 0, 0, *of_query])]
        for stem, weight in term_weights.most_common(TERMS - 1):
            if word := words.get(stem):
                shared = sum(stem in one.bag.counts for one in top) / _FEEDBACK_DOCUMENTS
                of_term = [0, 3 * weight, word.idf, shared, stem in self.source.bag.counts]
                terms.append(ExpansionTerm(word.written, [*of_term, *of_query]))
        return terms

    def _found(self, query: str) -> list[Sequence[ReportText]]:
        return [some for some in self._search(query) if some and some[0].document != self.source.document]
