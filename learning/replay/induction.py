"""Fitting rules to lessons, from the ends of the chains back to their start.

In each state an action's advantage is estimated from the documents on which it and the favourite were both tried, so
that how hard a document is cancels out. Each estimate is shrunk towards a broader one: a kind of document's towards
its group's, a group's towards the other groups', and theirs towards the expert's choice. Good chains differ by
about as little as a few hundred reviews can measure, so leaving the advice or taking a risk has to win by a margin.
"""

from dataclasses import dataclass, replace

import numpy as np

from learning.replay.decision_trees import Rule, Rules, Split
from learning.replay.table import ReplayTable, Visits


@dataclass(frozen=True)
class InductionConfig:
    """Rewards are taken to lie about 0.2 apart from one chain to another on the same document."""

    expert_lead: float = 0.02  # over any other action, before there is evidence
    lasting_lead: float = 0.0002  # what no evidence removes, so that a trifle never drops an advised step
    widest_margin: float = 0.006  # against the advice. Below this it is one standard error
    grown_up: float = 200  # reviews. With fewer that margin is narrower, since the expert's lead still does its work
    prior_spread: float = 0.04  # how far an advantage is expected to lie from the broader estimate
    surprise: float = 0.2  # one review this far off is assumed, so that a few which agree by chance prove little
    half_life: float = 400  # in reviews of the same group, by weight
    drift_z: float = 4.0  # older reviews are dropped when the latest differ by this many standard errors
    split_z: float = 3.0  # the standard errors that a kind of document must gain for its own rule, as many are tried
    risky_z: float = 2.0  # those that a risky action must gain, on a kind or on all. It is offered on few kinds
    least_error: float = 0.025  # of a sum over reviews
    smallest_kind: float = 10  # in reviews
    caution: float = 30  # reviews of its kind before a risky action is allowed
    depth: int = 3


_QUANTILES = np.linspace(0, 1, 21)[1:-1]
_DRIFT_WINDOWS = 8 * 2 ** np.arange(5)


def fit(
    table: ReplayTable, used: np.ndarray | None = None, settings: InductionConfig = InductionConfig()
) -> tuple[Rules, np.ndarray]:
    """Rules from the `used` lessons, and the reward that they earn on every lesson. The newest lesson comes first."""
    weights = table.weights * (1 if used is None else used)
    for group in np.unique(table.groups):
        members = np.flatnonzero((table.groups == group) & (weights > 0))
        weights[members] *= 0.5 ** ((weights[members].cumsum() - weights[members]) / settings.half_life)
    settings = replace(settings, widest_margin=settings.widest_margin * min(weights.sum() / settings.grown_up, 1))
    rules: Rules = {}

    def rules_at(visits: Visits, returns: np.ndarray, stays_advised: np.ndarray) -> dict[str, Rule]:
        # The lead is for the expert's result. Its first step earns none if a later one overrides that result.
        advice_stands = stays_advised & table.from_expert
        if found := _State(visits, returns, weights[visits.lessons], settings).rules(advice_stands):
            rules[visits.state] = found
        return found

    return rules, table.play(rules_at)


class _State:
    def __init__(self, visits: Visits, returns: np.ndarray, weights: np.ndarray, settings: InductionConfig) -> None:
        self.visits, self.returns, self.weights, self.settings = visits, returns, weights, settings
        self.offered = ~np.isnan(returns)

    def rules(self, advice_stands: np.ndarray) -> dict[str, Rule]:
        visits, rules = self.visits, {}
        counted = self.weights > 0
        for group in np.unique(visits.groups[counted]):
            own = visits.groups == group
            rows, others = np.flatnonzero(counted & own), np.flatnonzero(counted & ~own)
            advice = np.bincount(visits.advised[rows], advice_stands[rows], len(visits.actions)) / len(rows)
            prior = advice * self.settings.expert_lead
            if len(others):
                prior = self._estimate(others, prior)[0]
            rules[str(group)] = self._grow(rows, prior, advice, self.settings.depth)
        return rules

    def _grow(self, rows: np.ndarray, prior: np.ndarray, advice: np.ndarray, depth: int) -> Rule:
        """`advice` is the share of the group's documents for which each action is advised."""
        estimate, evidence = self._estimate(rows, prior)
        values = self._with_margins(rows, estimate, advice)
        allowed = self.offered[rows].any(axis=0) & (~self.visits.risky | (evidence >= self.settings.caution))
        advantages, level = self._against_favourite(rows, np.where(allowed, values, -1e9))
        split = None
        if depth and (found := self._best_split(rows, advantages)):
            trait, threshold = found
            is_below = self.visits.traits[rows, trait] < threshold
            sides = (self._grow(side, estimate, advice, depth - 1) for side in (rows[is_below], rows[~is_below]))
            split = Split(self.visits.trait_names[trait], threshold, *sides)
        shown = values - values[allowed].max(initial=-1e9) + level
        named = zip(self.visits.actions, shown.tolist(), allowed, strict=True)
        return Rule({action: round(value, 6) for action, value, is_allowed in named if is_allowed}, len(rows), split)

    def _estimate(self, rows: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each action's value, up to a constant, and the weight of the reviews behind it."""
        advantages, _ = self._against_favourite(rows, prior)
        weights = self.offered[rows] * self.weights[rows, None]
        current = self._since_drift(advantages, weights)
        advantages, weights = advantages[:current], weights[:current]
        evidence, mean, scatter = _moments(advantages, weights)
        trust = evidence**2 / (evidence**2 + (scatter + self.settings.surprise**2) / self.settings.prior_spread**2)
        # The favourite is the best action on offer, which is not the same one in every row.
        favourites = np.where(self.offered[rows[:current]], prior, -np.inf).max(axis=1)
        baseline = favourites @ weights / np.maximum(evidence, 1e-9)
        return trust * (baseline + mean) + (1 - trust) * prior, evidence

    def _with_margins(self, rows: np.ndarray, estimate: np.ndarray, advice: np.ndarray) -> np.ndarray:
        """An action has to beat the advice by a standard error, and a risky one the best safe one by more."""
        settings, risky = self.settings, self.visits.risky
        values = estimate + advice * settings.lasting_lead
        if advice.any():
            values -= ~risky * advice.sum() * np.minimum(self._errors(rows, advice), settings.widest_margin)
        if risky.any():
            values -= risky * settings.risky_z * self._errors(rows, np.where(risky, -1e9, values))
        return values

    def _errors(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The standard error of what each action gains on the best one by `values`."""
        advantages, _ = self._against_favourite(rows, values)
        evidence, _, scatter = _moments(advantages, self.offered[rows] * self.weights[rows, None])
        return np.sqrt(scatter + self.settings.least_error**2 * advantages.any(axis=0)) / np.maximum(evidence, 1e-9)

    def _against_favourite(self, rows: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, float]:
        """What each action gains on the best one by `values` (0 where not on offer), and that one's mean return."""
        offered = self.offered[rows]
        favourite = self.returns[rows, np.where(offered, values, -np.inf).argmax(axis=1)]
        level = float(favourite @ self.weights[rows] / self.weights[rows].sum())
        return np.where(offered, self.returns[rows] - favourite[:, None], 0), level

    def _since_drift(self, advantages: np.ndarray, weights: np.ndarray) -> int:
        """How many of the latest rows to trust: all, unless they disagree sharply with those before."""
        windows = _DRIFT_WINDOWS[len(advantages) >= _DRIFT_WINDOWS * 2]
        if not len(windows):
            return len(advantages)
        counts, sums = weights.cumsum(axis=0) + 1e-9, (weights * advantages).cumsum(axis=0)
        scatter = (weights * (advantages - sums[-1] / counts[-1]) ** 2).sum(axis=0) + self.settings.surprise**2
        new, old = counts[windows - 1], counts[-1] - counts[windows - 1] + 1e-9
        gap = sums[windows - 1] / new - (sums[-1] - sums[windows - 1]) / old
        z = (np.abs(gap) / np.sqrt(scatter / counts[-1] * (1 / new + 1 / old))).max(axis=1)
        return int(windows[z.argmax()]) if z.max() > self.settings.drift_z else len(advantages)

    def _best_split(self, rows: np.ndarray, advantages: np.ndarray) -> tuple[int, float] | None:
        """The trait and threshold on one side of which another action most surely beats the favourite."""
        settings, weights = self.settings, self.weights[rows]
        gains = weights[:, None] * advantages
        z = np.where(self.visits.risky, settings.risky_z, settings.split_z)
        may_gain = np.maximum(gains, 0).sum(axis=0) > z * settings.least_error
        if weights.sum() < 2 * settings.smallest_kind or not may_gain.any():
            return None
        traits = self.visits.traits[rows]
        thresholds = np.sort(traits, axis=0)[(_QUANTILES * len(rows)).astype(int)]
        below = (traits[:, None, :] < thresholds).reshape(len(rows), -1).T
        sides = np.concatenate([below, ~below]).astype(float)
        size, gain = sides @ weights, sides @ gains
        evidence = sides @ (self.offered[rows] * weights[:, None])
        scatter = np.maximum(sides @ (gains * advantages) - gain**2 / np.maximum(evidence, 1e-9), 0)
        score = gain - z * np.sqrt(scatter + settings.least_error**2)
        score[np.minimum(size, weights.sum() - size) < settings.smallest_kind] = 0
        score[self.visits.risky & (evidence < settings.caution)] = 0
        if not score.size or score.max() <= 0:
            return None
        quantile, trait = np.unravel_index(score.max(axis=1).argmax() % len(below), thresholds.shape)
        return int(trait), float(thresholds[quantile, trait])


def _moments(advantages: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each action: the weight of its reviews, their mean, and their summed squared distance from it."""
    evidence = weights.sum(axis=0)
    mean = (weights * advantages).sum(axis=0) / np.maximum(evidence, 1e-9)
    return evidence, mean, (weights * (advantages - mean) ** 2).sum(axis=0)
