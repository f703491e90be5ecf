"""The chance that an account tells of the same occurrence as another."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import msgspec

from chainapp.events import Taxonomy
from chainapp.incidents.features import Signs, crowd_of, may_be_one, signs_between, signs_of
from chainapp.incidents.report_text import Account

SURE = 0.6  # reports are merged from this chance, which counts rival matches in
DOUBTFUL = 0.12  # and suggested from this
FORMAT = 1
_NEVER = -20.0

# In log-odds. `python -m benchmarks.corroborate.matcher` fits these to the Shootings corpus.
FITTED = {
    "any": -3.28,
    "two articles": -1.32,
    "words found the other way": 1.53,
    "nearly all words found": 1.37,
    "rare words found": 1.22,
    "rare words missed": 0.24,
    "words that other results lack": 0.99,
    "words repeated": 0.25,
    "words in the lead": 1.13,
    "pairs of words found": 1.95,
    "a number missed": -0.72,
    "likeness of the texts": 3.22,
    "words sought": -0.29,
    "words searched": -0.17,
    "place named": 1.16,
    "place too small for the map named": 1.01,
    "same town": 0.26,
    "places differ": -0.18,
    "same killed": 0.29,
    "same wounded": 0.16,
    "killed differ": -1.05,
    "wounded differ": -1.08,
    "deaths left out": -1.43,
    "deaths added": -1.62,
}
# That corpus has one type, no dates and few roles, so these are set by judgement.
JUDGED = {
    "only one is its document's first event": -1.5,
    "kindred types": -1,
    "other types": -4,
    "same day": 1.2,
    "same day in a rare town": 1.8,
    "same few days": 1,
    "days between": -1,
    "weeks between": -4,
    "days differ": -1.5,
    "far apart": -3,
    "no detail in common": -1.5,
    "same organization": 0.7,
    "same target": 1,
    "same victim": 3,
    "another organization": -1,
    "another target": -1.5,
    "another victim": -1.5,
}
# However alike their words are, reports with one of these are at most suggested: much news is written to a pattern.
_CONFLICTS = frozenset(
    {"other types", "far apart", "weeks between", "days differ", "another target", "another victim", "another story"}
)


class RankingExample(NamedTuple):
    """An account's signs with each of some candidates, and which of those are the same occurrence."""

    signs: Sequence[Signs]
    same: Sequence[bool]


@dataclass(frozen=True)
class Matcher:
    weights: Mapping[str, float] = field(default_factory=lambda: FITTED | JUDGED)

    def log_odds(
        self, account: Account, others: Sequence[Account], types: Taxonomy, results: Sequence[Account] | None = None
    ) -> list[float]:
        """For each by itself. A word counts for less the more of a search's `results` have it: by default, `others`."""
        possible = [other for other in others if may_be_one(account.event, other.event, types)]
        if not possible:
            return [_NEVER] * len(others)
        crowd = crowd_of(account, possible if results is None else results)
        odds = {other: self.weigh(signs_of(account, other, crowd, types)) for other in possible}
        return [odds.get(other, _NEVER) for other in others]

    def likeness(self, one: Account, other: Account, types: Taxonomy) -> float:
        """The chance that the two are one occurrence, with no rival in view. It is 0 if they conflict."""
        if one is other or not may_be_one(one.event, other.event, types):
            return one is other
        signs = signs_between(one, other, types)
        return chances([self.weigh(signs)])[0] if _CONFLICTS.isdisjoint(signs) else 0

    def weigh(self, signs: Signs) -> float:
        odds = sum(self.weights.get(name, 0) * value for name, value in signs.items())
        return odds if _CONFLICTS.isdisjoint(signs) else min(odds, 0)

    def refined(self, lessons: Sequence[RankingExample], names: Sequence[str], stiffness: float) -> Self:
        """The named weights that best explain the lessons, held towards their present values by `stiffness`."""
        import numpy as np
        from scipy.optimize import minimize
        from scipy.special import softmax

        every = list(dict.fromkeys([*names, *self.weights]))
        start = np.array([self.weights.get(name, 0.0) for name in every])
        width = max(len(lesson.signs) for lesson in lessons) + 1  # the last candidate is "none of them"
        values = np.zeros((len(lessons), width, len(every)))
        offered, right = np.zeros((2, len(lessons), width), bool)
        for row, (signs, same) in enumerate(lessons):
            values[row, : len(signs)] = [[one.get(name, 0) for name in every] for one in signs]
            offered[row, [*range(len(signs)), -1]] = True
            right[row, [*range(len(signs)), -1]] = [*same, not any(same)]
        given, free = np.where(offered, values @ start, -np.inf), values[..., : len(names)]

        def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
            chance = softmax(given + free @ change, axis=1)
            hit = (chance * right).sum(axis=1, keepdims=True) + 1e-12
            gradient = np.einsum("lc,lcn->n", chance - chance * right / hit, free)
            return stiffness / 2 * change @ change - np.log(hit).sum(), gradient + stiffness * change

        start[: len(names)] += minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
        return type(self)(dict(zip(every, start.round(2).tolist(), strict=True)))

    def to_bytes(self) -> bytes:
        return msgspec.json.encode({"format": FORMAT, "weights": self.weights})

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(msgspec.json.decode(content)["weights"])


def chances(log_odds: Sequence[float]) -> list[float]:
    """Of rivals, at most one of which is right."""
    odds = [math.exp(min(value, -_NEVER)) for value in log_odds]
    return [value / (1 + sum(odds)) for value in odds]


def logit(chance: float) -> float:
    return math.log(chance / (1 - chance))
