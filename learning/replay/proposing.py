"""A new policy, with the promotion test that says whether it may replace the live one."""

from collections.abc import Callable

import numpy as np

from learning.promotion import PromotionTest, compare
from learning.replay.decision_trees import Rules
from learning.replay.table import ReplayTable

RECENT = 100  # reviews, by weight
FOLDS = 3
_TOLERANCE = 0.005  # of reward
_MARGIN = 2  # standard errors. The live rules were fitted to most of these replays, and the new ones are held out

# From the replays that a mask lets it use: rules, and their reward on every replay.
Fitter = Callable[[ReplayTable, np.ndarray], tuple[Rules, np.ndarray]]


def propose(table: ReplayTable, live: Rules, fit: Fitter) -> tuple[Rules, PromotionTest]:
    """Fit rules to every replay, and test them against the live ones by cross-validation on the recent replays."""
    numbers = np.arange(len(table.weights))
    recent = table.weights.cumsum() <= RECENT
    unseen = np.zeros(len(numbers))
    for fold in range(FOLDS):
        held_out = recent & (numbers % FOLDS == fold)
        unseen[held_out] = fit(table, ~held_out)[1][held_out]
    (rules, fitted), current = fit(table, numbers >= 0), table.rewards_of(live)
    # The live rules were fitted to most of these replays. That is no merit where the new ones do the same.
    scores = np.where(np.abs(fitted - current) < _TOLERANCE, fitted, unseen)
    new, old, weights = (column[recent].tolist() for column in (scores, current, table.weights))
    return rules, compare(new, old, weights, _MARGIN)
