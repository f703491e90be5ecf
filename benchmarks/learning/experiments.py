"""The experiments, and their figures."""

import math
import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks import plots
from benchmarks.corpora import CORPORA, load
from benchmarks.curves import reached, spread
from benchmarks.learning.baselines import BASELINES, mean_reward
from benchmarks.learning.cases import ReplayedDocument, sabotaged, trained_toolbox
from benchmarks.learning.default import Student, corrects, errs, picks
from benchmarks.learning.plain import Maze, contenders
from chainapp.chain.fixed import expert, first_of
from chainapp.chain.runner import Policy
from learning.replay.table import ReplayTable

CHECKPOINTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300)
LONG_CHECKPOINTS = (*CHECKPOINTS, 400, 500, 750, 1000, 1500, 2000, 3000)
UNTIL_UPSET = tuple(count for count in CHECKPOINTS if count <= 100)
REVIEWED = {"muc4": 300, "shootings": 100, "popcorn": 120}  # from each train split. Services train on the rest
TUNING_SEEDS, FINALISTS = 2, 3
BEST_EXTRACTOR = "trained"
# On these corpora `expert`, which uses the gazetteer, does about as well as extracting nothing, so a learner that stops
# at once would be at its level. The bar is therefore the better of it and the same chain with the trained extractor.
EXPERTS: dict[str, Policy] = {
    "expert with the gazetteer": expert,
    "expert with the trained extractor": partial(first_of, ["normalise", "language", BEST_EXTRACTOR, "geocode"]),
}


class Curves(NamedTuple):
    checkpoints: Sequence[int]
    scores: list[list[float]]  # by seed

    def reviews(self, level: float) -> dict[str, float | None]:
        return spread(reached(self.checkpoints, scores, level) for scores in self.scores)

    def rank(self, level: float) -> tuple[float, float]:
        """The fewest reviews first, and then the highest rewards along the way."""
        return self.reviews(level)["median"] or math.inf, -fmean(map(fmean, self.scores))


class Experiments:
    def __init__(self, corpora: Path, split: str, seeds: int) -> None:
        train = {corpus: load(corpora, corpus, "train") for corpus in CORPORA}
        self._toolbox = trained_toolbox([one for corpus in CORPORA for one in train[corpus][REVIEWED[corpus] :]])
        streams = {c: [ReplayedDocument(self._toolbox, one) for one in train[c][: REVIEWED[c]]] for c in CORPORA}
        unseen = {c: [ReplayedDocument(self._toolbox, one) for one in load(corpora, c, split)] for c in CORPORA}
        self._stream, self._unseen = ([*cases["muc4"], *cases["shootings"]] for cases in (streams, unseen))
        self._french = streams["popcorn"], unseen["popcorn"]
        self._seeds = range(seeds)
        self.level = _expert_level(self._unseen)
        self.curves: dict[str, Curves] = {}
        self.upsets: dict[str, tuple[Curves, float]] = {}
        self.tuned: dict[str, Any] = {}

    def run(self) -> dict[str, Any]:
        self._default()
        self._upsets()
        for name in ("ql", "dom", "mag", "ql_unmasked"):
            self._plain(name)
        levels = {name: _mean_reward(self._unseen, policy) for name, policy in EXPERTS.items()}
        levels["extracting nothing"] = float(_table(self._unseen).rewards_of({}).mean())
        levels["the best chain for each document"] = fmean(max(case.truth.rewards) for case in self._unseen)
        lowly = levels["expert with the gazetteer"]
        reviews = {
            "reviews_to_expert": {name: curves.reviews(self.level) for name, curves in self.curves.items()},
            "reviews_to_recover": {name: curves.reviews(level) for name, (curves, level) in self.upsets.items()},
            "reviews_to_gazetteer_expert": {name: curves.reviews(lowly) for name, curves in self.curves.items()},
        }
        return {key: {name: one["median"] for name, one in row.items()} for key, row in reviews.items()} | {
            "spread": reviews,
            "mean_reward": {name: round(level, 3) for name, level in levels.items()},
            "final_reward": {name: spread(row[-1] for row in one.scores) for name, one in self.curves.items()},
            "best_settings": self.tuned,
        }

    def plot(self, folder: Path) -> None:
        xlabel, ylabel = "reviewed documents", "mean reward on unseen documents"
        charts = {
            "learning": ("Seeing every chain of each review", CHECKPOINTS, ["default", *BASELINES]),
            "learning-plain": (
                "Seeing one chain of each review",
                LONG_CHECKPOINTS,
                ["ql", "dom", "mag", "ql_unmasked"],
            ),
        }
        for file, (title, x, names) in charts.items():
            lines = {name: [scores[: len(x)] for scores in self.curves[name].scores] for name in names}
            plots.curves(folder / f"{file}.svg", title, x, lines, xlabel, ylabel, self.level, log_x=True)
        own = {name: upset for name, upset in self.upsets.items() if "/" not in name}
        gaps = {name: [[s - level for s in row] for row in one.scores] for name, (one, level) in own.items()}
        xlabel, ylabel = "reviewed documents since the change", "reward above the expert's"
        plots.curves(
            folder / "learning-recovery.svg",
            "The default learner after a change",
            UNTIL_UPSET,
            gaps,
            xlabel,
            ylabel,
            0,
            log_x=True,
        )

    def _default(self) -> None:
        unseen = _table(self._unseen)
        for name, reviewer in {"default": corrects, "ordinal": picks, "wrong_verdicts": errs(self._stream)}.items():
            print("Learning:", name, file=sys.stderr)
            students = [Student(seed, reviewer) for seed in self._seeds]
            scores = [student.study(self._stream, CHECKPOINTS, unseen) for student in students]
            self.curves[name] = Curves(CHECKPOINTS, scores)
            if name != "ordinal":  # which pair is offered for a click depends on the learner's own policy
                self.curves |= self._baselines(name, students, CHECKPOINTS, self._unseen)

    def _baselines(
        self,
        experiment: str,
        students: Sequence[Student],
        checkpoints: Sequence[int],
        cases: Sequence[ReplayedDocument],
    ) -> dict[str, Curves]:
        """Each baseline's curves on the students' own replays. The checkpoints count from the latest change."""
        unseen, level = [case.truth for case in cases], _expert_level(cases)
        stops = [len(students[0].history) - checkpoints[-1] + count for count in checkpoints]
        curves = {}
        for baseline, settings in BASELINES.items():
            name = baseline if experiment == "default" else f"{experiment}/{baseline}"
            grid = {
                setting: Curves(
                    checkpoints,
                    [[mean_reward(policy, unseen) for policy in learn(one.history, stops)] for one in students],
                )
                for setting, learn in settings.items()
            }
            best, curves[name] = min(grid.items(), key=lambda item: item[1].rank(level))
            if best:
                self.tuned[name] = best
        return curves

    def _upsets(self) -> None:
        """A student who has learned from 100 reviews meets each change."""
        before, after = self._stream[::2], self._stream[1::2]
        stuck = next(case.labels for case in before if case.labels)
        students = [Student(seed) for seed in self._seeds]
        for student in students:
            student.study(before, UNTIL_UPSET[-1:], _table(self._unseen[:1]))
        changes = {"french": self._french}
        for name, answer in (("service_errors", None), ("service_goes_wrong", stuck)):
            toolbox = sabotaged(self._toolbox, BEST_EXTRACTOR, answer)
            changes[name] = [one.under(toolbox) for one in after], [one.under(toolbox) for one in self._unseen]
        for name, (stream, unseen) in changes.items():
            print("Recovering:", name, file=sys.stderr)
            table, level, copies = _table(unseen), _expert_level(unseen), [student.copy() for student in students]
            scores = [student.study(stream, UNTIL_UPSET, table) for student in copies]
            curves = {name: Curves(UNTIL_UPSET, scores)} | self._baselines(name, copies, UNTIL_UPSET, unseen)
            self.upsets |= {key: (one, level) for key, one in curves.items()}

    def _plain(self, name: str) -> None:
        """Tune a one-chain learner: every setting gets a few seeds, and the best get all. It is tuned on the test."""
        print("Tuning:", name, file=sys.stderr)
        algorithm, _, unmasked = name.partition("_")
        stream, unseen = ([Maze(case, not unmasked) for case in cases] for cases in (self._stream, self._unseen))
        grid = {contender: Curves(LONG_CHECKPOINTS, []) for contender in contenders(algorithm, wide=name == "ql")}

        for seeds, kept in ((self._seeds[:TUNING_SEEDS], FINALISTS), (self._seeds[TUNING_SEEDS:], 1)):
            for contender, curves in grid.items():
                curves.scores.extend(contender.study(stream, LONG_CHECKPOINTS, unseen, seed) for seed in seeds)
            grid = dict(sorted(grid.items(), key=lambda item: item[1].rank(self.level))[:kept])
        [(best, self.curves[name])] = grid.items()
        self.tuned[name] = asdict(best.settings) | {"offset": best.offset}


def _expert_level(cases: Sequence[ReplayedDocument]) -> float:
    return max(_mean_reward(cases, policy) for policy in EXPERTS.values())


def _table(cases: Sequence[ReplayedDocument]) -> ReplayTable:
    return ReplayTable([case.truth for case in cases], from_expert=False)


def _mean_reward(cases: Sequence[ReplayedDocument], policy: Policy) -> float:
    return fmean(case.reward_of(policy) for case in cases)
