"""What an inquiry can find out about its source, as the numbers that the agent works on.

Stored agents depend on the order and the meaning of these features.
"""

import zlib
from collections.abc import Callable, Sequence
from math import log1p

import numpy as np

from chainapp.events import ROLES, Event
from chainapp.incidents.fields import CONTESTED, TOLLS, span_of, value_of, wording
from chainapp.incidents.inquiry import TERMS, ExpansionTerm, Inquiry
from chainapp.incidents.reconciling import sureness
from chainapp.incidents.report_text import Account
from chainapp.incidents.words import content_words
from learning.corroboration import SOURCE, Case

READ = 5  # of each query's results, the likeliest
_CONTEXT = 40  # characters on either side of a value
_CONTEXT_WORDS = 16  # features that they are hashed into
_FEATURES = 21 + _CONTEXT_WORDS

Worth = Callable[[Event, str], float]  # what an event's value for a field adds to accuracy


def case_of(
    inquiry: Inquiry, terms: Sequence[ExpansionTerm], worth: Worth = lambda event, field: 0
) -> tuple[Case, list[Account]]:
    """The case, and the accounts that are its documents."""
    pages = [inquiry.results(term.words) for term in terms]
    rankings = [sorted(page, key=lambda one: -inquiry.chance(one) - inquiry.kinship(one))[:READ] for page in pages]
    accounts = list(dict.fromkeys([inquiry.source, *(one for ranking in rankings for one in ranking)]))
    results = np.full((TERMS, READ), SOURCE)
    for row, ranking in zip(results, rankings, strict=False):
        row[: len(ranking)] = [accounts.index(one) for one in ranking]
    jury = _Jury(inquiry, list(dict.fromkeys([*accounts, *inquiry.page])))
    numbers = {"": 0}
    names = [[numbers.setdefault(wording(one.event, field), len(numbers)) for field in CONTESTED] for one in accounts]
    documents = 1 + TERMS * READ
    case = Case(
        values=_padded([[jury.features(one, field) for field in CONTESTED] for one in accounts], documents),
        names=_padded(names, documents),
        worth=_padded([[worth(one.event, field) for field in CONTESTED] for one in accounts], documents),
        terms=_padded([term.features for term in terms], TERMS),
        results=results,
    )
    return case, accounts


class _Jury:
    """The source and the results, each with three measures of how far it can speak for the occurrence."""

    def __init__(self, inquiry: Inquiry, accounts: Sequence[Account]) -> None:
        self.source = inquiry.source
        self.standing = {
            one: np.array([inquiry.chance(one), inquiry.likeness(one), inquiry.kinship(one)]) for one in accounts
        }
        self._voices = {one: voice for one, standing in self.standing.items() if (voice := standing.mean()) > 0.02}
        self._votes: dict[tuple[str, str], np.ndarray] = {}
        for one, standing in self.standing.items():
            for field in CONTESTED:
                key = field, wording(one.event, field)
                self._votes[key] = self._votes.get(key, 0) + standing * sureness(one.event, field)

    def features(self, account: Account, field: str) -> list[float]:
        value, sure = value_of(account.event, field), sureness(account.event, field)
        if value is None:
            return [0.0] * _FEATURES
        stems = _stems_of(account.event, field)
        is_source, is_toll = account is self.source, field in TOLLS
        others = [(one, voice) for one, voice in self._voices.items() if one is not account]
        naming = (voice for one, voice in others if stems and stems <= one.bag.counts.keys())
        tempted = (voice for one, voice in others if is_toll and value in getattr(one.event.runners_up, field))
        return [
            self.standing[account][0] * sure,
            sure,
            *self.standing[account],
            is_source,
            0 if is_source else self.source.bag.cosine(account.bag),
            log1p(len(account.bag.counts)) / 5,
            # Its agreement with the others
            *np.log1p(self._votes[field, wording(account.event, field)]),
            log1p(sum(naming)),
            log1p(sum(tempted)),
            bool(stems) and stems <= self.source.bag.counts.keys(),
            # The value in its own text
            value == 0,
            log1p(value) / 3 if is_toll else 0,
            log1p(min((account.bag.counts[stem] for stem in stems), default=0)) / 2,
            bool(stems) and stems <= account.gist_rarity.keys(),
            *self._context(account, field, stems),
        ]

    def _context(self, account: Account, field: str, own: set[str]) -> list[float]:
        """Where the value stands, how many of the words around it the source has, and those words, hashed."""
        hashed = [0.0] * _CONTEXT_WORDS
        if not (span := span_of(account.event, field)):
            return [0, 0, 0, *hashed]
        around = content_words(account.text[max(span.start - _CONTEXT, 0) : span.end + _CONTEXT])
        stems = [word.stem for word in around if word.stem not in own]
        for stem in stems:
            hashed[zlib.crc32(f"{field} {stem}".encode()) % _CONTEXT_WORDS] += 1 / len(stems)
        shared = sum(stem in self.source.bag.counts for stem in stems) * (account is not self.source)
        return [1, log1p(span.start / 100) / 3, shared / (len(stems) or 1), *hashed]


def _stems_of(event: Event, field: str) -> set[str]:
    value = value_of(event, field)
    named = value[0] if field in ROLES else value
    return {word.stem for word in content_words(getattr(named, "name", None) or wording(event, field))}


def _padded(rows: Sequence[object], length: int) -> np.ndarray:
    array = np.array(rows, np.float32)
    return np.pad(array, [(0, length - len(array))] + [(0, 0)] * (array.ndim - 1))
