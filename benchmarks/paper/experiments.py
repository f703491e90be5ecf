"""Training a learner as sections VI and VII do, and following its greedy policy on unseen documents."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice, product
from statistics import fmean
from typing import NamedTuple

from benchmarks.paper.world import ACTIONS, CachedDocument
from learning.catalogue import LEARNERS
from learning.experience import Learner, Outcome
from learning.paper_feedback import quality_per_second
from learning.q_learning import QLearning, QLearningConfig

ROUND = 63


class Score(NamedTuple):
    reward: float
    extracted: float  # the share of documents in which it found a true event
    seconds: float


@dataclass(frozen=True)
class Experiment:
    algorithm: str
    settings: QLearningConfig
    documents: int = 5000
    check_every: int = 200
    pool: int | None = None  # so many documents over and over in one order, in place of the whole corpus
    batch: int = 1  # feedback waits until so many documents have been treated
    feedback_probability: float = 1.0
    slow_services: bool = False  # the reward takes each millisecond for a second, as the rest does

    @property
    def checkpoints(self) -> range:
        return range(self.check_every, self.documents + 1, self.check_every)

    def run(self, train: Sequence[CachedDocument], unseen: Sequence[CachedDocument], seed: int) -> list[Score]:
        """The score at each checkpoint."""
        rng, learner = random.Random(f"documents {seed}"), self._learner(seed)
        explore = partial(learner.choose, offered=ACTIONS, explore=True)
        waiting, scores = [], []
        for treated, case in enumerate(islice(self._stream(train, rng), self.documents), 1):
            if rng.random() < self.feedback_probability:
                waiting.append(case.play(explore))
            if treated % self.batch == 0:
                for moves, outcome in waiting:
                    learner.learn(moves, outcome)
                waiting.clear()
            if treated % self.check_every == 0:
                greedy = cache(partial(learner.choose, offered=ACTIONS))
                scores.append(score([case.play(greedy)[1] for case in unseen]))
        return scores

    def _learner(self, seed: int) -> Learner:
        if self.algorithm == "ql" and not self.slow_services:
            return QLearning(seed, self.settings, quality_per_real_second)
        return LEARNERS[self.algorithm](seed, self.settings)

    def _stream(self, train: Sequence[CachedDocument], rng: random.Random) -> Iterator[CachedDocument]:
        pool = rng.sample(train, min(self.pool, len(train))) if self.pool else None
        while True:
            yield from pool or rng.sample(train, len(train))


def quality_per_real_second(outcome: Outcome) -> float:
    """The paper's reward, with time in real seconds.

    With a t of several seconds, -t so outweighs σ/t that the best policy is to stop at once.
    """
    return quality_per_second(Outcome(outcome.quality, outcome.seconds / 1000, outcome.found, outcome.wanted))


def score(outcomes: Sequence[Outcome]) -> Score:
    return Score(
        reward=fmean([quality_per_real_second(outcome) for outcome in outcomes]),
        extracted=fmean([outcome.quality > 0 for outcome in outcomes]),
        seconds=fmean([outcome.seconds for outcome in outcomes]),
    )


_NUMERICAL = QLearningConfig(epsilon=0.4, halve_every=500, min_epsilon=0.1, gamma=0.9, trace_decay=0, alpha=0.2)
_INSTANT = Experiment("ql", _NUMERICAL, documents=160 * ROUND, check_every=4 * ROUND, pool=ROUND)

FEEDBACK = {
    "instant": _INSTANT,
    "batched": replace(_INSTANT, batch=ROUND),
    # A learner counts the episodes that it learns from, and 50 of those are 500 documents.
    "10%": replace(_INSTANT, feedback_probability=0.1, settings=replace(_NUMERICAL, halve_every=50)),
    "instant, slow services": replace(_INSTANT, slow_services=True),
}

GRID = [
    Experiment(
        algorithm, QLearningConfig(epsilon=0.4, halve_every=halve_every, min_epsilon=0, gamma=gamma, trace_decay=decay)
    )
    for algorithm, halve_every, gamma, decay in product(("ql", "dom", "mag"), (1000, 2500), (0.9, 1), (0, 0.95, 1))
]
