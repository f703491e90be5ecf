"""What the agent can find out about a source, as the numbers that it works on."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from math import log1p
from typing import NamedTuple

import numpy as np

from chainapp.events import Event, Taxonomy
from chainapp.incidents.account import OPENING, Account, Search
from chainapp.incidents.fields import CONTESTED, TOLLS, span_of, value_of, wording
from chainapp.incidents.matching import Matcher, chances
from chainapp.incidents.reconciling import sureness
from chainapp.incidents.words import content_words
from learning.corroboration import SOURCE, Case

TERMS = 5  # the empty one included
READ = 5  # of each query's results
_FEEDBACK = 3  # results that terms are drawn from
_CONTEXT = 80  # characters on either side of a value

Worth = Callable[[Event, str], float]  # what an event's value for a field adds to accuracy


class Term(NamedTuple):
    words: str
    features: Sequence[float]


class Inquiry:
    """A search from a source's title. Of each document found, it keeps the event that matches the source best."""

    def __init__(self, source: Account, search: Search, matcher: Matcher, types: Taxonomy) -> None:
        self.source, self._search, self._matcher, self._types = source, search, matcher, types
        self.query = " ".join(word.written for word in content_words(source.headline))
        self.odds: dict[Account, float] = {}
        self._first = [one for some in self._found(self.query) for one in some]
        self.page = self.results("")

    def results(self, term: str) -> list[Account]:
        """In the search's own order."""
        found = self._found(f"{self.query} {term}".strip())
        new = [one for some in found for one in some if one not in self.odds]
        self.odds |= zip(new, self._matcher.log_odds(self.source, new, self._types, self._first), strict=True)
        return [max(some, key=self.odds.__getitem__) for some in found]

    def likeliest(self, term: str = "") -> list[Account]:
        return sorted(self.results(term), key=lambda one: -self.odds[one])[:READ]

    def chance(self, account: Account) -> float:
        """That it tells of the source's occurrence, if the others on the first page are its rivals."""
        rivals = (self.odds[one] for one in self.page if one is not account)
        return 1 if account is self.source else chances([self.odds[account], *rivals])[0]

    def likeness(self, account: Account) -> float:
        """The same, were it the only result."""
        return 1 if account is self.source else chances([self.odds[account]])[0]

    @cached_property
    def feedback_terms(self) -> list[Term]:
        """Pseudo-relevance feedback: the words that stand out in the likeliest results, after the empty term."""
        top, asked = self.likeliest()[:_FEEDBACK], {word.stem for word in content_words(self.query)}
        pull: Counter[str] = Counter()
        for one in top:
            pull.update(
                {stem: self.chance(one) * weight for stem, weight in one.bag.weights.items() if stem not in asked}
            )
        words = {word.stem: word for one in top for word in content_words(f"{one.title} {one.text[:OPENING]}")}
        of_query = [log1p(len(asked)), max(map(self.chance, top), default=0)]
        terms = [Term("", [1, 0, 0, 0, 0, *of_query])]
        for stem, weight in pull.most_common(TERMS - 1):
            if word := words.get(stem):
                shared = sum(stem in one.bag.counts for one in top) / _FEEDBACK
                terms.append(
                    Term(word.written, [0, 3 * weight, word.rarity, shared, stem in self.source.bag.counts, *of_query])
                )
        return terms

    def _found(self, query: str) -> list[Sequence[Account]]:
        return [some for some in self._search(query) if some and some[0].document != self.source.document]


def case_of(
    inquiry: Inquiry, terms: Sequence[Term], worth: Worth = lambda event, field: 0
) -> tuple[Case, list[Account]]:
    """The case, and the accounts that are its documents."""
    rankings = [inquiry.likeliest(term.words) for term in terms]
    accounts = list(dict.fromkeys([inquiry.source, *(one for ranking in rankings for one in ranking)]))
    results = np.full((TERMS, READ), SOURCE)
    for row, ranking in zip(results, rankings, strict=False):
        row[: len(ranking)] = [accounts.index(one) for one in ranking]
    evidence = [_Evidence(inquiry, field) for field in CONTESTED]
    numbers = {"": 0}
    names = [[numbers.setdefault(wording(one.event, field), len(numbers)) for field in CONTESTED] for one in accounts]
    documents = 1 + TERMS * READ
    case = Case(
        values=_padded([[field.features(one) for field in evidence] for one in accounts], documents),
        names=_padded(names, documents),
        worth=_padded([[worth(one.event, field) for field in CONTESTED] for one in accounts], documents),
        terms=_padded([term.features for term in terms], TERMS),
        results=results,
    )
    return case, accounts


class _Evidence:
    """What the source and the first page of results say of one field."""

    def __init__(self, inquiry: Inquiry, field: str) -> None:
        self.inquiry, self.field = inquiry, field
        self.votes: dict[str, list[float]] = {}
        for one in (inquiry.source, *inquiry.page):
            weights = (
                inquiry.chance(one) * sureness(one.event, field),
                inquiry.likeness(one) * sureness(one.event, field),
            )
            tally = self.votes.setdefault(wording(one.event, field), [0, 0])
            tally[0] += weights[0]
            tally[1] += weights[1]

    def features(self, account: Account) -> list[float]:
        inquiry, field, event = self.inquiry, self.field, account.event
        source, value, span = inquiry.source, value_of(event, field), span_of(event, field)
        if value is None:
            return [0.0] * 18
        stems = [
            word.stem
            for word in content_words(value[0].name if isinstance(value, tuple) else getattr(value, "name", str(value)))
        ]
        context = content_words(account.text[max(span.start - _CONTEXT, 0) : span.end + _CONTEXT]) if span else []
        voters = (source, *inquiry.page)
        near = [one for one in voters if one is not account]
        return [
            inquiry.chance(account) * sureness(event, field),
            *map(log1p, self.votes.get(wording(event, field), (0, 0))),
            sureness(event, field),
            inquiry.chance(account),
            inquiry.likeness(account),
            account is source,
            source.bag.cosine(account.bag) if account is not source else 0,
            log1p(len(account.bag.counts)) / 5,
            value == 0,
            span is not None,
            log1p(span.start / 100) / 3 if span else 0,
            log1p(min((account.bag.counts[stem] for stem in stems), default=0)) / 2,
            bool(stems) and all(stem in source.bag.counts for stem in stems),
            log1p(
                sum(inquiry.likeness(one) for one in near if stems and all(stem in one.bag.counts for stem in stems))
            ),
            log1p(
                sum(
                    inquiry.likeness(one)
                    for one in near
                    if field in TOLLS and value in getattr(one.event.runners_up, field)
                )
            ),
            sum(word.stem in source.bag.counts for word in context) / (len(context) or 1)
            if account is not source
            else 0,
            log1p(value) / 3 if field in TOLLS else 0,
        ]


def _padded(rows: Sequence[object], length: int) -> np.ndarray:
    array = np.array(rows, np.float32)
    return np.pad(array, [(0, length - len(array))] + [(0, 0)] * (array.ndim - 1))
