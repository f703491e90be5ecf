"""The promotion test, which a new version of anything has to pass before it goes live."""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

_ROUNDING = 1e-9


class PromotionTest(NamedTuple):
    passed: bool
    reviews: int = 0
    candidate: float | None = None  # mean scores
    live: float | None = None
    note: str = ""


def compare(
    candidate: Sequence[float], live: Sequence[float], weights: Sequence[float], margin: float = 0
) -> PromotionTest:
    """A non-inferiority test of weighted mean scores on held-out reviews. `margin` is in standard errors."""
    if not (total := sum(weights)):
        return PromotionTest(True, note="There were no reviews to compare on.")
    new, old = (sum(s * w for s, w in zip(scores, weights, strict=True)) / total for scores in (candidate, live))
    error = hypot(*(w * (a - b - new + old) for a, b, w in zip(candidate, live, weights, strict=True))) / total
    return PromotionTest(
        bool(new >= old - margin * error - _ROUNDING), len(weights), round(float(new), 5), round(float(old), 5)
    )
