"""The promotion test, which a new version of anything has to pass before it goes live."""

from collections.abc import Sequence
from typing import NamedTuple

_ROUNDING = 1e-9


class PromotionTest(NamedTuple):
    passed: bool
    reviews: int = 0
    candidate: float | None = None  # mean scores
    live: float | None = None
    note: str = ""


def compare(candidate: Sequence[float], live: Sequence[float], weights: Sequence[float]) -> PromotionTest:
    """Compare weighted mean scores on held-out reviews. The candidate passes if it does at least as well."""
    if not (total := sum(weights)):
        return PromotionTest(True, note="There were no reviews to compare on.")
    new, old = (sum(s * w for s, w in zip(scores, weights, strict=True)) / total for scores in (candidate, live))
    return PromotionTest(bool(new >= old - _ROUNDING), len(weights), round(float(new), 5), round(float(old), 5))
