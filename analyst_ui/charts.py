"""The geometry of a line chart, in percentages, so that templates/policy/chart.html fits any width."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Point(NamedTuple):
    x: float
    y: float
    value: float
    when: str


@dataclass(frozen=True)
class Line:
    label: str
    points: list[Point]

    @property
    def first(self) -> Point:
        return self.points[0]

    @property
    def last(self) -> Point:
        return self.points[-1]


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    lines: list[Line]
    ticks: list[tuple[float, str]]  # a height and its label


def line_chart(title: str, note: str, times: Sequence[str], series: Mapping[str, Sequence[float]]) -> Chart:
    """Lay out a line chart. Each series has a value for each of the times."""
    ticks = round_ticks([value for values in series.values() for value in values])

    def height(value: float) -> float:
        return round(100 * (ticks[-1] - value) / (ticks[-1] - ticks[0]), 2)

    xs = [round(100 * (position + 0.5) / len(times), 2) for position in range(len(times))]
    lines = [
        Line(label, [Point(x, height(value), value, when) for x, value, when in zip(xs, values, times, strict=True)])
        for label, values in series.items()
    ]
    return Chart(title, note, lines, [(height(tick), f"{tick:g}") for tick in ticks])


def round_ticks(values: Sequence[float]) -> list[float]:
    """A few evenly spaced round numbers that span the values."""
    low, high = min(values), max(values)
    # A flat line stays flat, and a wobble is not blown up to fill the chart.
    high = max(high, low + max(abs(low) / 10, 0.01))
    step = round_step((high - low) / 4)
    return [step * tick for tick in range(math.floor(low / step), math.ceil(high / step) + 1)]


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, or of their tenths and hundredths, that is large enough."""
    power = 10 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
