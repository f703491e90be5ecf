"""A stream's scores as figures, and as a plot."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from benchmarks.plots import COLOURS, save

DESKS = {"learning": "a desk that learns", "never_learning": "a desk that never learns"}


class DocumentScore(NamedTuple):
    """One document's corrections by field, on each of the DESKS."""

    corpus: str
    learning: dict[str, float]
    never_learning: dict[str, float]


def summary(scores: Sequence[DocumentScore], window: int) -> dict[str, Any]:
    """Mean corrections: overall, by field, and in each stretch of `window` documents of one corpus."""
    curve, reviews = [], 0
    for corpus, group in groupby(scores, lambda score: score.corpus):
        part = list(group)
        for start in range(0, len(part), window):
            stretch = part[start : start + window]
            curve.append({"reviews": reviews, "documents": len(stretch), "corpus": corpus, **_means(stretch)})
            reviews += len(stretch)
    by_field = {desk: _field_means([getattr(score, desk) for score in scores]) for desk in DESKS}
    halves = {"all": _means(scores), "second_half": _means(scores[len(scores) // 2 :])}
    return {"documents": len(scores), **halves, "by_field": by_field, "curve": curve}


def draw(path: Path, streams: Mapping[str, Sequence[DocumentScore]], window: int) -> None:
    """A panel for each stream, with a moving mean that starts again where the subject changes."""
    figure = Figure(figsize=(max(3.3 * len(streams), 6), 3.4), layout="constrained")
    for axes, (name, scores) in zip(figure.subplots(1, len(streams), squeeze=False)[0], streams.items(), strict=True):
        parts, start = [list(group) for _, group in groupby(scores, lambda score: score.corpus)], 0
        for part in parts:
            width = min(window, len(part))
            means = [_means(part[end - width : end]) for end in range(width, len(part) + 1)]
            middles = [start + first + width / 2 for first in range(len(means))]
            for (desk, label), colour, style in zip(DESKS.items(), COLOURS, ("-", "--"), strict=False):
                in_legend = label if axes is figure.axes[0] and not start else None
                marker = "o" if len(means) == 1 else ""
                axes.plot(middles, [one[desk] for one in means], marker + style, color=colour, label=in_legend)
            if start:
                axes.axvline(start, color="#bbb", linewidth=1)
            start += len(part)
        title = ", then ".join(part[0].corpus for part in parts) or name
        axes.set(xlabel="reviews", xlim=(0, len(scores)), ylim=(0, 1.05 * axes.get_ylim()[1]))
        axes.set_title(title, fontsize="medium")
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel(f"corrections per document\n(mean of {window})")
    save(figure, path)


def _means(scores: Sequence[DocumentScore]) -> dict[str, float]:
    return {desk: round(fmean(sum(getattr(score, desk).values()) for score in scores), 3) for desk in DESKS}


def _field_means(documents: Sequence[Mapping[str, float]]) -> dict[str, float]:
    fields = sorted(set().union(*documents))
    return {field: round(fmean(edits.get(field, 0) for edits in documents), 3) for field in fields}
