"""Matching the items of two lists one to one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

Left = TypeVar("Left")
Right = TypeVar("Right")


class Pair(NamedTuple):
    left: int
    right: int
    score: float


def best_pairing(lefts: Sequence[Left], rights: Sequence[Right], score: Callable[[Left, Right], float]) -> list[Pair]:
    """Solve the assignment problem: the pairs of indexes with the highest total. A pair that scores 0 is left out."""
    if not lefts or not rights:
        return []
    from scipy.optimize import linear_sum_assignment

    scores = [[max(score(left, right), 0) for right in rights] for left in lefts]
    assigned = zip(*linear_sum_assignment(scores, maximize=True), strict=True)
    return [Pair(int(left), int(right), scores[left][right]) for left, right in assigned if scores[left][right]]
