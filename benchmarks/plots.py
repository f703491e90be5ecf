"""Learning curves as SVG files for the docs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's, for colour blindness


def curves(
    path: Path,
    title: str,
    x: Sequence[int],
    lines: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    reference: float | None = None,
    log_x: bool = False,
) -> None:
    """Draw learning curves. Each line has a row for each seed, shown as the median between the quartiles."""
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for (label, rows), colour in zip(lines.items(), COLOURS, strict=False):
        low, median, high = np.quantile(np.asarray(rows), [0.25, 0.5, 0.75], axis=0)
        axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
        axes.plot(x, median, color=colour, label=label)
    if reference is not None:
        axes.axhline(reference, color="#444", linestyle="--", linewidth=1, label="expert chain")
    axes.set(title=title, xlabel=xlabel, ylabel=ylabel, xscale="log" if log_x else "linear")
    save(figure, path)


def save(figure: Figure, path: Path) -> None:
    figure.axes[0].spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Text stays text, and the same curves give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "chainapp"}):
        figure.savefig(path, metadata={"Date": None})
