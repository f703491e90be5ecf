"""A log-linear mention-ranking model of whether two reports are of the same occurrence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from chainapp.events import Taxonomy
from chainapp.incidents.copies import is_copy
from chainapp.incidents.features import Features, document_frequencies, may_be_one, pair_features, symmetric_features
from chainapp.incidents.report_text import ReportText

MERGE_THRESHOLD = 0.6  # reports are merged from this probability, which counts rival matches in
SUGGEST_THRESHOLD = 0.12  # and suggested from this
FORMAT = 2  # of stored weights, which only fit the features that they were learned with
CERTAIN = 20.0  # in log-odds

# In log-odds. `python -m benchmarks.grouping.fit` writes it.
WEIGHTS = Path(__file__).with_name("matcher.json")
# However alike their words are, reports with one of these are at most suggested: much news is written to a pattern.
_CONFLICTS = frozenset(
    {"far apart", "days between", "weeks between", "days differ", "one pattern, other names"}
    | {"another target and no toll", "another victim", "another story", "another hazard", "another choice"}
)


class RankingExample(NamedTuple):
    """A report's features with each of some candidates, and which of those are the same occurrence."""

    features: Sequence[Features]
    same: Sequence[bool]


@cache
def _shipped_weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS.read_bytes())


@dataclass(frozen=True)
class Matcher:
    weights: Mapping[str, float] = field(default_factory=lambda: dict(_shipped_weights()))

    def log_odds(
        self,
        report: ReportText,
        others: Sequence[ReportText],
        types: Taxonomy,
        results: Sequence[ReportText] | None = None,
    ) -> list[float]:
        """Score each pair by itself. A word counts less the more of `results` (by default `others`) have it."""
        possible = [other for other in others if may_be_one(report, other, types)]
        if not possible:
            return [-CERTAIN] * len(others)
        frequencies = document_frequencies(report, possible if results is None else results)
        by_report = {other: self.score(pair_features(report, other, frequencies, types)) for other in possible}
        return [by_report.get(other, -CERTAIN) for other in others]

    def pair_probability(self, one: ReportText, other: ReportText, types: Taxonomy) -> float:
        """The probability that two reports are of one occurrence, with no rival in view. It is 0 if they conflict."""
        if one is other or not may_be_one(one, other, types):
            return one is other
        if is_copy(one, other):
            return 1
        features = symmetric_features(one, other, types)
        return softmax_with_null([self.score(features)])[0] if _CONFLICTS.isdisjoint(features) else 0

    def score(self, features: Features) -> float:
        total = sum(self.weights.get(name, 0) * value for name, value in features.items())
        return total if _CONFLICTS.isdisjoint(features) else min(total, 0)

    def fine_tuned(self, examples: Sequence[RankingExample], names: Sequence[str], l2: float) -> Self:
        """Refit the named weights by maximum likelihood (L-BFGS), with an L2 penalty towards their present values."""
        import numpy as np
        from scipy.optimize import minimize
        from scipy.special import softmax

        every = list(dict.fromkeys([*names, *self.weights]))
        start = np.array([self.weights.get(name, 0.0) for name in every])
        width = max(len(example.features) for example in examples) + 1  # the last candidate is "none of them"
        values = np.zeros((len(examples), width, len(every)))
        mask, right = np.zeros((2, len(examples), width), bool)
        for row, (features, same) in enumerate(examples):
            values[row, : len(features)] = [[one.get(name, 0) for name in every] for one in features]
            mask[row, [*range(len(features)), -1]] = True
            right[row, [*range(len(features)), -1]] = [*same, not any(same)]
        given, free = np.where(mask, values @ start, -np.inf), values[..., : len(names)]

        def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
            probability = softmax(given + free @ change, axis=1)
            likelihood = (probability * right).sum(axis=1, keepdims=True) + 1e-12
            gradient = np.einsum("lc,lcn->n", probability - probability * right / likelihood, free)
            return l2 / 2 * change @ change - np.log(likelihood).sum(), gradient + l2 * change

        start[: len(names)] += minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
        return type(self)(dict(zip(every, start.round(2).tolist(), strict=True)))

    def to_bytes(self) -> bytes:
        return msgspec.json.encode({"format": FORMAT, "weights": self.weights})

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        stored = msgspec.json.decode(content)
        return cls(stored["weights"]) if stored["format"] == FORMAT else cls()


def softmax_with_null(log_odds: Sequence[float]) -> list[float]:
    """Softmax over the candidates, with a null class for "none of them" whose log-odds is 0."""
    odds = [math.exp(min(value, CERTAIN)) for value in log_odds]
    return [value / (1 + sum(odds)) for value in odds]


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))
