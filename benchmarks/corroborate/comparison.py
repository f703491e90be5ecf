"""Every method, trained or tuned on train and scored on the split."""

import sys
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.corroborate.archive import ScratchArchive
from benchmarks.corroborate.baselines import RULES, settings_of
from benchmarks.corroborate.corpus import Extractions, SplitArticle
from benchmarks.corroborate.tasks import EXPANSIONS, Task
from chainapp.events import Submission
from learning.corroboration import Case, train


def compare(
    training: Sequence[SplitArticle],
    tested: Sequence[SplitArticle],
    pool: Sequence[Submission],
    extractions: Extractions,
    seeds: int,
) -> dict[str, Any]:
    def headlines(sources: Sequence[SplitArticle], archived: Sequence[SplitArticle]) -> Task:
        return Task(
            [one.headline for one in sources], ScratchArchive([*(one.body for one in archived), *pool], extractions)
        )

    train_task, test = headlines(training, training), headlines(tested, [*training, *tested])
    only_pool = ScratchArchive(pool, extractions)
    whole_train, whole_test = (Task([one.article for one in some], only_pool) for some in (training, tested))

    runs = {"source_only": [test.source_only()]}
    settings = {}
    for name, rule in RULES.items():
        tried = {setting: train_task.by_rule(rule, setting)["mean"] for setting in settings_of(rule)}
        settings[name] = max(tried, key=tried.__getitem__)
        runs[name] = [test.by_rule(rule, settings[name])]
    agents = {}
    for name in EXPANSIONS:
        print(f"Training {name}", file=sys.stderr)
        cases = Case(*map(np.concatenate, zip(train_task.cases[name], whole_train.cases[name], strict=True)))
        agents[name] = [train(cases, seed) for seed in range(seeds)]
        runs[name] = [test.by_agent(name, weights) for weights in agents[name]]
    runs["oracle"] = [test.oracle()]

    fields = {name: _mean(scores) for name, scores in runs.items()}
    means = {name: scores.pop("mean") for name, scores in fields.items()}
    alone = whole_test.source_only()["mean"]
    helped = _mean([whole_test.by_agent("agent", weights) for weights in agents["agent"]])["mean"]
    return means | {
        "gap_closed": round(
            100 * (means["agent"] - means["source_only"]) / (means["oracle"] - means["source_only"]), 1
        ),
        "whole_articles": {"source_only": alone, "agent": helped, "change": round(helped - alone, 1)},
        "by_seed": {name: [scores["mean"] for scores in runs[name]] for name in EXPANSIONS},
        "by_field": fields,
        "baseline_settings": {name: setting._asdict() for name, setting in settings.items()},
    }


def _mean(runs: Sequence[dict[str, float]]) -> dict[str, float]:
    return {field: round(fmean(scores[field] for scores in runs), 1) for field in runs[0]}
