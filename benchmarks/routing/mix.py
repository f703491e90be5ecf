"""One desk that is taught all three corpora, and reads all three."""

from collections import Counter
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.corpora import CORPORA, load
from benchmarks.curves import spread
from benchmarks.routing.chart import draw
from benchmarks.routing.resampling import resampled_policies
from chainapp.chain.fixed import expert, first_of, full
from chainapp.chain.policy.options import ENDINGS
from chainapp.chain.policy.replay import CachedEpisode, replay, start
from chainapp.chain.runner import Policy, run
from chainapp.chain.service import Stage
from chainapp.events import Event
from chainapp.feedback.scored_replay import outcome
from chainapp.operations.teaching import teach
from chainapp.registry.edit_cost import edit_cost
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.registry.policy import live_policy
from chainapp.registry.preferences import Preferences


class _Case(NamedTuple):
    corpus: str
    start: CachedEpisode  # every chain is charged the same for the same call
    labels: tuple[Event, ...]


class _Result(NamedTuple):
    reward: float
    quality: float
    cpu_ms: float


def on_a_mix(corpora: Path, split: str, seeds: int, plots: Path | None) -> dict[str, Any]:
    teach([document for corpus in CORPORA for document in load(corpora, corpus, "train")], "benchmark")
    toolbox, policy = current_toolbox(), live_policy(current_knowledge())[0]
    cases = [_Case(c, start(toolbox, one), one.events or ()) for c in CORPORA for one in load(corpora, c, split)]
    for case in cases:
        replay(case.start, policy)  # makes a document's calls together, as a real chain would
    learned = _result(policy, cases)
    fixed = {name: _result(chain, cases) for name, chain in _fixed_chains().items()}
    best = max(fixed, key=lambda name: fixed[name].reward)
    chains = Counter((case.corpus, " ".join(run(case.start, policy).chain)) for case in cases).most_common()
    leads = [_result(other, cases).reward - fixed[best].reward for other in resampled_policies(seeds)]
    if plots:
        points = {name: (result.cpu_ms, result.reward) for name, result in fixed.items()}
        draw(plots / "routing.svg", points, (learned.cpu_ms, learned.reward))
    return {
        "learned": learned._asdict(),
        "best_fixed": {"chain": best, **fixed[best]._asdict()},
        "full": fixed["full"]._asdict(),
        "expert": fixed["expert"]._asdict(),
        "fixed_chains": len(fixed),
        "beats_every_fixed_chain": learned.reward > fixed[best].reward,
        "lead_over_seeds_in_thousandths": spread(1000 * lead for lead in leads),
        "chains": {corpus: {chain: n for (c, chain), n in chains if c == corpus} for corpus in CORPORA},
    }


def _fixed_chains() -> dict[str, Policy]:
    """Every set of services, each called in its turn wherever it suits."""
    toolbox = current_toolbox()
    always = [name for name, service in toolbox.items() if service.stage <= Stage.IDENTIFY]
    optional = [name for name in toolbox if name not in (*always, *ENDINGS)]
    sets = (chosen for size in range(len(optional) + 1) for chosen in combinations(optional, size))
    return {"expert": expert, "full": full} | {" ".join(one): partial(first_of, [*always, *one]) for one in sets}


def _result(policy: Policy, cases: list[_Case]) -> _Result:
    preferences, results = Preferences(), []
    for case in cases:
        episode = run(case.start, policy)
        events = episode.resource.events
        quality = preferences.quality(edit_cost(events, case.labels))
        reward = preferences.reward(outcome(quality, len(events), len(case.labels), episode.elapsed_ms, 0))
        results.append((reward, quality, episode.cpu_ms))
    return _Result(*(round(fmean(column), 4) for column in zip(*results, strict=True)))
