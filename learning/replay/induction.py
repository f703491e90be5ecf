"""Backward induction over the replay trees, with empirical-Bayes shrinkage.

In each state an action's advantage is estimated from the documents on which it and the favourite were both tried, so
that how hard a document is cancels out. Each estimate is shrunk towards a broader one: a kind of document's towards its
group's, a group's towards the other groups', and theirs towards the expert's choice. Good chains differ by about as
little as a few hundred reviews can measure, so leaving the advice or taking a risk has to win by a margin.
"""

from dataclasses import dataclass, replace

import numpy as np

from learning.replay.decision_trees import Rule, Rules, Split
from learning.replay.table import ReplayTable, Visits


@dataclass(frozen=True)
class InductionConfig:
    """The learner's hyperparameters. They take two chains' rewards on one document to lie about 0.2 apart."""

    expert_lead: float = 0.02  # over any other action, before there is evidence
    lasting_lead: float = 0.0002  # what no evidence removes, so that a trifle never drops an advised step
    max_margin: float = 0.006  # against the advice. Below this it is one standard error
    warmup_reviews: float = (
        200  # reviews. With fewer that margin is narrower, since the expert's lead still does its work
    )
    prior_std: float = 0.04  # how far an advantage is expected to lie from the broader estimate
    noise_std: float = 0.2  # one review this far off is assumed, so that a few which agree by chance prove little
    half_life: float = 400  # in reviews of the same group, by weight
    drift_z: float = 4.0  # older reviews are dropped when the latest differ by this many standard errors
    split_z: float = 3.0  # the standard errors that a kind of document must gain for its own rule, as many are tried
    risky_z: float = 2.0  # those that a risky action must gain, on a kind or on all. It is offered on few kinds
    min_std_error: float = 0.025  # of a sum over reviews
    min_leaf_weight: float = 10  # in reviews
    min_risky_reviews: float = 30  # reviews of its kind before a risky action is allowed
    max_depth: int = 3


_QUANTILES = np.linspace(0, 1, 21)[1:-1]
_DRIFT_WINDOWS = 8 * 2 ** np.arange(5)


def fit(
    table: ReplayTable, used: np.ndarray | None = None, config: InductionConfig = InductionConfig()
) -> tuple[Rules, np.ndarray]:
    """Rules from the `used` replays, and the reward that they earn on every replay. The newest replay comes first."""
    weights = table.weights * (1 if used is None else used)
    for group in np.unique(table.groups):
        members = np.flatnonzero((table.groups == group) & (weights > 0))
        weights[members] *= 0.5 ** ((weights[members].cumsum() - weights[members]) / config.half_life)
    config = replace(config, max_margin=config.max_margin * min(weights.sum() / config.warmup_reviews, 1))
    rules: Rules = {}

    def rules_at(visits: Visits, returns: np.ndarray, stays_advised: np.ndarray) -> dict[str, Rule]:
        # The lead is for the expert's result. Its first step earns none if a later one overrides that result.
        advice_stands = stays_advised & table.from_expert
        if found := _State(visits, returns, weights[visits.replays], config).rules(advice_stands):
            rules[visits.state] = found
        return found

    return rules, table.play(rules_at)


class _State:
    def __init__(self, visits: Visits, returns: np.ndarray, weights: np.ndarray, config: InductionConfig) -> None:
        self.visits, self.returns, self.weights, self.config = visits, returns, weights, config
        self.offered = ~np.isnan(returns)

    def rules(self, advice_stands: np.ndarray) -> dict[str, Rule]:
        visits, rules = self.visits, {}
        counted = self.weights > 0
        for group in np.unique(visits.groups[counted]):
            own = visits.groups == group
            rows, others = np.flatnonzero(counted & own), np.flatnonzero(counted & ~own)
            advice = np.bincount(visits.advised[rows], advice_stands[rows], len(visits.actions)) / len(rows)
            prior = advice * self.config.expert_lead
            if len(others):
                prior = self._estimate(others, prior)[0]
            rules[str(group)] = self._grow(rows, prior, advice, self.config.max_depth)
        return rules

    def _grow(self, rows: np.ndarray, prior: np.ndarray, advice: np.ndarray, depth: int) -> Rule:
        """Grow a decision tree. `advice` is the share of the group's documents for which each action is advised."""
        estimate, evidence = self._estimate(rows, prior)
        values = self._with_margins(rows, estimate, advice)
        allowed = self.offered[rows].any(axis=0) & (~self.visits.risky | (evidence >= self.config.min_risky_reviews))
        advantages, level = self._against_favourite(rows, np.where(allowed, values, -1e9))
        split = None
        if depth and (found := self._best_split(rows, advantages)):
            descriptor, threshold = found
            is_below = self.visits.descriptors[rows, descriptor] < threshold
            sides = (self._grow(side, estimate, advice, depth - 1) for side in (rows[is_below], rows[~is_below]))
            split = Split(self.visits.descriptor_names[descriptor], threshold, *sides)
        shown = values - values[allowed].max(initial=-1e9) + level
        named = zip(self.visits.actions, shown.tolist(), allowed, strict=True)
        return Rule({action: round(value, 6) for action, value, is_allowed in named if is_allowed}, len(rows), split)

    def _estimate(self, rows: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each action's value, up to a constant and shrunk towards the prior, and the weight of reviews behind it."""
        advantages, _ = self._against_favourite(rows, prior)
        weights = self.offered[rows] * self.weights[rows, None]
        current = self._since_drift(advantages, weights)
        advantages, weights = advantages[:current], weights[:current]
        evidence, mean, scatter = _moments(advantages, weights)
        reliability = evidence**2 / (evidence**2 + (scatter + self.config.noise_std**2) / self.config.prior_std**2)
        # The favourite is the best action on offer, which is not the same one in every row.
        favourites = np.where(self.offered[rows[:current]], prior, -np.inf).max(axis=1)
        baseline = favourites @ weights / np.maximum(evidence, 1e-9)
        shrinkage = 1 - reliability
        return reliability * (baseline + mean) + shrinkage * prior, evidence

    def _with_margins(self, rows: np.ndarray, estimate: np.ndarray, advice: np.ndarray) -> np.ndarray:
        """Lower confidence bounds: an action has to beat the advice by a standard error, and a risky one by more."""
        config, risky = self.config, self.visits.risky
        values = estimate + advice * config.lasting_lead
        if advice.any():
            values -= ~risky * advice.sum() * np.minimum(self._errors(rows, advice), config.max_margin)
        if risky.any():
            values -= risky * config.risky_z * self._errors(rows, np.where(risky, -1e9, values))
        return values

    def _errors(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The standard error of what each action gains on the best one by `values`."""
        advantages, _ = self._against_favourite(rows, values)
        evidence, _, scatter = _moments(advantages, self.offered[rows] * self.weights[rows, None])
        return np.sqrt(scatter + self.config.min_std_error**2 * advantages.any(axis=0)) / np.maximum(evidence, 1e-9)

    def _against_favourite(self, rows: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, float]:
        """What each action gains on the best one by `values` (0 where not on offer), and that one's mean return."""
        offered = self.offered[rows]
        favourite = self.returns[rows, np.where(offered, values, -np.inf).argmax(axis=1)]
        level = float(favourite @ self.weights[rows] / self.weights[rows].sum())
        return np.where(offered, self.returns[rows] - favourite[:, None], 0), level

    def _since_drift(self, advantages: np.ndarray, weights: np.ndarray) -> int:
        """Change-point detection by z-test: how many of the latest rows to keep, which is all if nothing changed."""
        windows = _DRIFT_WINDOWS[len(advantages) >= _DRIFT_WINDOWS * 2]
        if not len(windows):
            return len(advantages)
        counts, sums = weights.cumsum(axis=0) + 1e-9, (weights * advantages).cumsum(axis=0)
        scatter = (weights * (advantages - sums[-1] / counts[-1]) ** 2).sum(axis=0) + self.config.noise_std**2
        new, old = counts[windows - 1], counts[-1] - counts[windows - 1] + 1e-9
        gap = sums[windows - 1] / new - (sums[-1] - sums[windows - 1]) / old
        z = (np.abs(gap) / np.sqrt(scatter / counts[-1] * (1 / new + 1 / old))).max(axis=1)
        return int(windows[z.argmax()]) if z.max() > self.config.drift_z else len(advantages)

    def _best_split(self, rows: np.ndarray, advantages: np.ndarray) -> tuple[int, float] | None:
        """The descriptor and threshold on one side of which another action most surely beats the favourite."""
        config, weights = self.config, self.weights[rows]
        gains = weights[:, None] * advantages
        z = np.where(self.visits.risky, config.risky_z, config.split_z)
        may_gain = np.maximum(gains, 0).sum(axis=0) > z * config.min_std_error
        if weights.sum() < 2 * config.min_leaf_weight or not may_gain.any():
            return None
        descriptors = self.visits.descriptors[rows]
        thresholds = np.sort(descriptors, axis=0)[(_QUANTILES * len(rows)).astype(int)]
        below = (descriptors[:, None, :] < thresholds).reshape(len(rows), -1).T
        sides = np.concatenate([below, ~below]).astype(float)
        size, gain = sides @ weights, sides @ gains
        evidence = sides @ (self.offered[rows] * weights[:, None])
        scatter = np.maximum(sides @ (gains * advantages) - gain**2 / np.maximum(evidence, 1e-9), 0)
        score = gain - z * np.sqrt(scatter + config.min_std_error**2)
        score[np.minimum(size, weights.sum() - size) < config.min_leaf_weight] = 0
        score[self.visits.risky & (evidence < config.min_risky_reviews)] = 0
        if not score.size or score.max() <= 0:
            return None
        quantile, descriptor = np.unravel_index(score.max(axis=1).argmax() % len(below), thresholds.shape)
        return int(descriptor), float(thresholds[quantile, descriptor])


def _moments(advantages: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each action: the weight of its reviews, their mean, and their summed squared distance from it."""
    evidence = weights.sum(axis=0)
    mean = (weights * advantages).sum(axis=0) / np.maximum(evidence, 1e-9)
    return evidence, mean, (weights * (advantages - mean) ** 2).sum(axis=0)
