"""Reward against CPU, a point for each chain."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.plots import COLOURS, save

Point = tuple[float, float]


def draw(path: Path, fixed: Mapping[str, Point], learned: Point) -> None:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    times, rewards = zip(*fixed.values(), strict=True)
    axes.scatter(times, rewards, color="#aaa", s=14, label="other fixed chains")
    named = {"learned": learned, "full": fixed["full"], "expert": fixed["expert"]}
    for (name, (time, reward)), colour in zip(named.items(), COLOURS, strict=False):
        axes.scatter(time, reward, color=colour, s=60, label=name)
    axes.set(title="Three corpora on one desk", xlabel="CPU per document (ms)", ylabel="mean reward", xscale="log")
    save(figure, path)
