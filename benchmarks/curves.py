"""Summing up learning curves over seeds."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

TOLERANCE = 0.02


def reached(xs: Sequence[int], scores: Iterable[float], expert: float) -> int | None:
    """The first x from which the score stays within 2% of the expert's, or above it."""
    first = None
    for x, score in zip(xs, scores, strict=True):
        if score < expert - TOLERANCE * abs(expert):
            first = None
        elif first is None:
            first = x
    return first


def spread(values: Iterable[float | None]) -> dict[str, float | None]:
    """The median and the quartiles. None is "never", which ranks above every number."""
    ranked = [math.inf if value is None else value for value in values]
    # Of two middle values this takes the higher, since no mean can be taken with "never".
    quartiles = np.quantile(ranked, [0.5, 0.25, 0.75], method="higher").tolist()
    named = zip(("median", "low", "high"), quartiles, strict=True)
    return {name: None if value == math.inf else round(value, 3) for name, value in named}
