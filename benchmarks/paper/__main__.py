"""The chain paper's experiments on MUC-4: three kinds of feedback, and QL, DOM and MAG over its 36 settings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from benchmarks import cli, corpora
from benchmarks.curves import TOLERANCE, reached, spread
from benchmarks.paper.experiments import FEEDBACK, GRID, Experiment, Score, score
from benchmarks.paper.world import CachedDocument
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.toolbox import Toolbox


@dataclass(frozen=True)
class Result:
    experiment: Experiment
    runs: list[list[Score]]  # by seed, then by checkpoint
    expert: Score

    @property
    def label(self) -> str:
        settings = self.experiment.settings
        return f"γ={settings.gamma:g} λ={settings.trace_decay:g} ε/2 every {settings.halve_every}"

    def curves(self, measure: str) -> list[list[float]]:
        return [[getattr(point, measure) for point in run] for run in self.runs]

    def figures(self) -> dict[str, Any]:
        def documents_to(measure: str) -> dict[str, float | None]:
            xs, expert = self.experiment.checkpoints, getattr(self.expert, measure)
            return spread(reached(xs, curve, expert) for curve in self.curves(measure))

        return {
            "documents_to_all_events_first": spread(map(self._first_with_all_events, self.curves("extracted"))),
            "documents_to_all_events": documents_to("extracted"),
            "documents_to_expert": documents_to("reward"),
            **{f"final_{measure}": spread(curve[-1] for curve in self.curves(measure)) for measure in Score._fields},
        }

    def _first_with_all_events(self, curve: list[float]) -> int | None:
        """The paper's own measure, which does not ask that the policy stay there."""
        points = zip(self.experiment.checkpoints, curve, strict=True)
        return next((x for x, share in points if share >= (1 - TOLERANCE) * self.expert.extracted), None)

    def rank(self) -> tuple[float, float]:
        """A sort key: the sooner at expert level the better, and then the higher its last reward."""
        figures = self.figures()
        return figures["documents_to_expert"]["median"] or math.inf, -figures["final_reward"]["median"]


def plot(path: Path, title: str, results: Mapping[str, Result]) -> None:
    from benchmarks.plots import curves

    first = next(iter(results.values()))
    lines = {label: result.curves("reward") for label, result in results.items()}
    axes = ("documents treated", "mean reward")
    curves(path, title, first.experiment.checkpoints, lines, *axes, reference=first.expert.reward)


def plot_all(folder: Path, feedback: Mapping[str, Result], grid: Mapping[str, Sequence[Result]]) -> None:
    plot(folder / "paper-feedback.svg", "Q-learning on 63 documents, by kind of feedback", feedback)
    for title, position in (("best", 0), ("worst", -1)):
        chosen = {name.upper(): ranked[position] for name, ranked in grid.items()}
        plot(folder / f"paper-{title}.svg", f"Each learner in its {title} setting", chosen)


def main(argv: Sequence[str] | None = None) -> None:
    parser = cli.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--plots", type=Path, help="a folder to draw the curves in")
    options = parser.parse_args(argv)
    toolbox = Toolbox.installed(Knowledge())
    train, unseen = (
        [CachedDocument(toolbox, document) for document in corpora.load(options.corpora, "muc4", split)]
        for split in ("train", options.split)
    )
    expert = score([case.play_expert() for case in unseen])
    results = {
        experiment: Result(experiment, [experiment.run(train, unseen, seed) for seed in range(options.seeds)], expert)
        for experiment in tqdm([*FEEDBACK.values(), *GRID], desc="Settings", disable=None)
    }
    feedback = {name: results[experiment] for name, experiment in FEEDBACK.items()}
    grid = {
        name: sorted((results[experiment] for experiment in GRID if experiment.algorithm == name), key=Result.rank)
        for name in dict.fromkeys(experiment.algorithm for experiment in GRID)
    }
    if options.plots:
        plot_all(options.plots, feedback, grid)
    cli.report(
        {
            "expert": {measure: round(value, 3) for measure, value in expert._asdict().items()},
            "feedback": {name: result.figures() for name, result in feedback.items()},
            "settings": {name: {one.label: one.figures() for one in ranked} for name, ranked in grid.items()},
        }
    )


if __name__ == "__main__":
    main()
