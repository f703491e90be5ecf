"""A new policy, with the trial that says whether it may replace the live one."""

from collections.abc import Callable

import numpy as np

from learning.promotion import PromotionTest, compare
from learning.replay.decision_trees import Rules
from learning.replay.table import ReplayTable

RECENT = 100  # reviews, by weight
FOLDS = 2
_TRIFLE = 0.005  # of reward

# From the lessons that a mask lets it use: rules, and their reward on every lesson.
Fitter = Callable[[ReplayTable, np.ndarray], tuple[Rules, np.ndarray]]


def propose(table: ReplayTable, live: Rules, fit: Fitter) -> tuple[Rules, PromotionTest]:
    """Each recent lesson is scored by rules that were fitted without it. The rules proposed use every lesson."""
    numbers = np.arange(len(table.weights))
    recent = table.weights.cumsum() <= RECENT
    unseen = np.zeros(len(numbers))
    for fold in range(FOLDS):
        held_out = recent & (numbers % FOLDS == fold)
        unseen[held_out] = fit(table, ~held_out)[1][held_out]
    (rules, fitted), current = fit(table, numbers >= 0), table.rewards_of(live)
    # The live rules were fitted to most of these lessons. That is no merit where the new ones do the same.
    scores = np.where(np.abs(fitted - current) < _TRIFLE, fitted, unseen)
    return rules, compare(*(column[recent].tolist() for column in (scores, current, table.weights)))
