"""What an admin prefers, in plain words, as the weights of a reward and as an order on outcomes."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

from chainapp.errors import UserError
from chainapp.registry.edit_cost import EditCost
from learning.experience import Outcome

MISS_PENALTY = 0.1  # the quality lost for each missed value
QUICK_SECONDS = 0.004  # below this, time hardly matters
RIGHT, CORRECTED, FALSE, MISSED = "right", "corrected", "false", "missed"

_EFFECTS: dict[str, tuple[str, dict[str, Any]]] = {
    "no_false": ("I would rather miss an event than see a false one", {"false": 1.5}),
    "no_misses": ("I would rather see a false event than miss one", {"false": 0.1}),
    "speed": ("Speed matters", {"time": 0.03}),
    "accuracy": ("Accuracy matters, however long it takes", {"time": 0.0003}),
    "money": ("Keep paid calls to a minimum", {"price": 10}),
}
STATEMENTS = {key: sentence for key, (sentence, _) in _EFFECTS.items()}


@dataclass(frozen=True)
class Preferences:
    false: float = 1 / 3  # a false value against a missed one: striking one out is quicker than finding and typing one
    time: float = 0.003  # the quality worth giving up to halve the time
    price: float = 1.0  # the quality worth giving up to save one unit of money

    @classmethod
    def stated(cls, keys: Collection[str]) -> Self:
        weights: dict[str, Any] = {}
        for key in keys:
            if key not in _EFFECTS:
                raise UserError(f"There is no preference named {key!r}. Choose from {', '.join(_EFFECTS)}.")
            sentence, effect = _EFFECTS[key]
            if rival := next((other for other in keys if other != key and _clash(key, other)), None):
                raise UserError(f"“{sentence}” contradicts “{STATEMENTS[rival]}”. Choose one of them.")
            weights |= effect
        return cls(**weights)

    @property
    def wariness(self) -> float:
        """How the odds at which a value is worth giving compare with those of a desk that has stated nothing."""
        return self.false / Preferences.false

    def quality(self, cost: EditCost) -> float:
        """A score from -1 to 1, which is 1 when there is nothing to correct, as with a right "nothing here"."""
        return max(1 - MISS_PENALTY * (cost.missed + self.false * cost.false), -1)

    def reward(self, outcome: Outcome) -> float:
        """Quality less the costs. Time counts in doublings, so that one weight suits milliseconds and seconds."""
        return outcome.quality - self.time * math.log2(1 + outcome.seconds / QUICK_SECONDS) - self.price * outcome.price

    def phi(self, first: Outcome, second: Outcome) -> float:
        """The preference φ between outcomes, 1, 0 or -1: the better grade wins, then fewer edits or less time."""
        grades = [MISSED, FALSE, CORRECTED, RIGHT] if self.false < 1 else [FALSE, MISSED, CORRECTED, RIGHT]
        graded = grades.index(grade(first)) - grades.index(grade(second))
        better = first.quality - second.quality
        slow, other_slow = (QUICK_SECONDS + outcome.seconds for outcome in (first, second))
        faster = (other_slow > 1.25 * slow) - (slow > 1.25 * other_slow)
        cheaper = second.price - first.price or faster
        lead = graded or ((cheaper or better) if self.time > Preferences.time else (better or cheaper))
        return (lead > 0) - (lead < 0)


def grade(outcome: Outcome) -> str:
    if outcome.quality >= 1:
        return RIGHT
    return MISSED if not outcome.found else CORRECTED if outcome.wanted else FALSE


def _clash(key: str, other: str) -> bool:
    return other in _EFFECTS and not _EFFECTS[key][1].keys().isdisjoint(_EFFECTS[other][1])
