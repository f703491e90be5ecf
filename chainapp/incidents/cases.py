"""What an inquiry can find out about its source, as the numbers that the agent works on.

Stored agents depend on the order and the meaning of these features.
"""

import zlib
from collections.abc import Callable, Sequence
from math import log1p

import numpy as np

from chainapp.events import ROLES, Event
from chainapp.incidents.fields import contested, kind_of, runners_up, span_of, value_of, wording
from chainapp.incidents.inquiry import TERMS, ExpansionTerm, Inquiry
from chainapp.incidents.reconciling import value_confidence
from chainapp.incidents.report_text import ReportText
from chainapp.incidents.words import content_words
from learning.corroboration import SOURCE, Case

RESULTS_READ = 5  # of each query's results, the likeliest
_CONTEXT = 40  # characters on either side of a value
_CONTEXT_WORDS = 16  # features that they are hashed into
_FEATURES = 21 + _CONTEXT_WORDS

Credit = Callable[[Event, str], float]  # what an event's value for a field adds to accuracy


def case_of(
    inquiry: Inquiry, terms: Sequence[ExpansionTerm], credit: Credit = lambda event, field: 0
) -> tuple[Case, list[ReportText]]:
    """Build the agent's case from an inquiry. Also returns the reports that are the case's documents."""
    pages = [inquiry.results(term.words) for term in terms]
    rankings = [
        sorted(page, key=lambda one: -inquiry.probability(one) - inquiry.transitive_probability(one))[:RESULTS_READ]
        for page in pages
    ]
    reports = list(dict.fromkeys([inquiry.source, *(one for ranking in rankings for one in ranking)]))
    results = np.full((TERMS, RESULTS_READ), SOURCE)
    for row, ranking in zip(results, rankings, strict=False):
        row[: len(ranking)] = [reports.index(one) for one in ranking]
    featuriser = _ValueFeatures(inquiry, list(dict.fromkeys([*reports, *inquiry.page])))
    numbers, fields = {"": 0}, contested(inquiry.source.codebook)
    names = [[numbers.setdefault(wording(one.event, field), len(numbers)) for field in fields] for one in reports]
    documents = 1 + TERMS * RESULTS_READ
    case = Case(
        values=_padded([[featuriser.features(one, field) for field in fields] for one in reports], documents),
        names=_padded(names, documents),
        credit=_padded([[credit(one.event, field) for field in fields] for one in reports], documents),
        terms=_padded([term.features for term in terms], TERMS),
        results=results,
    )
    return case, reports


class _ValueFeatures:
    """Features of the values in the source and the results, given each report's three match probabilities."""

    def __init__(self, inquiry: Inquiry, reports: Sequence[ReportText]) -> None:
        self.source = inquiry.source
        self.match_scores = {
            one: np.array(
                [inquiry.probability(one), inquiry.pair_probability(one), inquiry.transitive_probability(one)]
            )
            for one in reports
        }
        self._weights = {
            one: weight for one, match_scores in self.match_scores.items() if (weight := match_scores.mean()) > 0.02
        }
        self._votes: dict[tuple[str, str], np.ndarray] = {}
        for one, match_scores in self.match_scores.items():
            for field in contested(self.source.codebook):
                key = field, wording(one.event, field)
                self._votes[key] = self._votes.get(key, 0) + match_scores * value_confidence(one.event, field)

    def features(self, report: ReportText, field: str) -> list[float]:
        value, confidence = value_of(report.event, field), value_confidence(report.event, field)
        if value is None:
            return [0.0] * _FEATURES
        stems = _stems_of(report.event, field)
        is_source, is_toll = report is self.source, kind_of(field, self.source.codebook) == "number"
        others = [(one, weight) for one, weight in self._weights.items() if one is not report]
        naming = (weight for one, weight in others if stems and stems <= one.bag.counts.keys())
        tempted = (weight for one, weight in others if is_toll and value in runners_up(one.event, field))
        return [
            self.match_scores[report][0] * confidence,
            confidence,
            *self.match_scores[report],
            is_source,
            0 if is_source else self.source.bag.cosine(report.bag),
            log1p(len(report.bag.counts)) / 5,
            # Its agreement with the others
            *np.log1p(self._votes[field, wording(report.event, field)]),
            log1p(sum(naming)),
            log1p(sum(tempted)),
            bool(stems) and stems <= self.source.bag.counts.keys(),
            # The value in its own text
            value == 0,
            log1p(abs(value)) / 3 if is_toll else 0,
            log1p(min((report.bag.counts[stem] for stem in stems), default=0)) / 2,
            bool(stems) and stems <= report.gist_idf.keys(),
            *self._context(report, field, stems),
        ]

    def _context(self, report: ReportText, field: str, own: set[str]) -> list[float]:
        """Where the value stands, how many of the words around it the source has, and those words, hashed."""
        hashed = [0.0] * _CONTEXT_WORDS
        if not (span := span_of(report.event, field)):
            return [0, 0, 0, *hashed]
        around = content_words(report.text[max(span.start - _CONTEXT, 0) : span.end + _CONTEXT])
        stems = [word.stem for word in around if word.stem not in own]
        for stem in stems:
            hashed[zlib.crc32(f"{field} {stem}".encode()) % _CONTEXT_WORDS] += 1 / len(stems)
        shared = sum(stem in self.source.bag.counts for stem in stems) * (report is not self.source)
        return [1, log1p(span.start / 100) / 3, shared / (len(stems) or 1), *hashed]


def _stems_of(event: Event, field: str) -> set[str]:
    value = value_of(event, field)
    named = value[0] if field in ROLES else value
    return {word.stem for word in content_words(getattr(named, "name", None) or wording(event, field))}


def _padded(rows: Sequence[object], length: int) -> np.ndarray:
    array = np.array(rows, np.float32)
    return np.pad(array, [(0, length - len(array))] + [(0, 0)] * (array.ndim - 1))
