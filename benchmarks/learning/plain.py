"""The paper's learners on the same services, documents and verdicts: one trial for each review.

Masked, they choose among the same actions as the default learner. Unmasked, as in the paper, any action may be taken
at any time.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice, product
from statistics import fmean

from benchmarks.learning.cases import SETUP, ReplayedDocument
from chainapp.chain.episode import STOP, Episode, setting
from chainapp.chain.policy.options import LIKELY, options
from chainapp.chain.runner import Budget
from chainapp.events import STARTING_TYPES, Event
from chainapp.events.similarity import document_similarity
from chainapp.feedback.scored_replay import outcome
from learning.catalogue import LEARNERS
from learning.experience import Learner, Move, Outcome
from learning.q_learning import QLearningConfig

Chooser = Callable[[str, tuple[str, ...]], Move]


class _Node:
    """Where a document's episodes can be. Each step from it is worked out once."""

    def __init__(self, episode: Episode, known: dict[object, "_Node"], masked: bool) -> None:
        self.episode, self._known, self._masked = episode, known, masked
        self.events = episode.resource.events
        self.steps: dict[str, tuple[_Node, float]] = {}
        resource, toolbox = episode.resource, episode.toolbox
        found = (bool(self.events), (resource.relevance or 0) >= LIKELY)
        if masked:
            offer = options(episode)
            self.state, self.actions = f"{offer.state} {found}", offer.actions
        else:
            # As in the paper: what has been extracted, and the parameters that have been chosen.
            makers = sorted({annotation.key: annotation.service for annotation in resource.annotations}.items())
            self.state = f"{makers} {sorted(episode.settings.items())} {found}"
            choices = ((one.name, *pair) for one in toolbox.values() for pair in one.parameters.items())
            settings = (setting(service, name, value) for service, name, values in choices for value in values)
            self.actions = (STOP, *toolbox, *settings)

    def after(self, action: str) -> tuple["_Node", float]:
        """The next node, and the milliseconds to it."""
        if action not in self.steps:
            episode = self.episode.after(action)
            node = _Node(episode if self._masked else replace(episode, steps=()), self._known, self._masked)
            self.steps[action] = self._known.setdefault((node.state, node.events), node), episode.steps[-1].cpu_ms
        return self.steps[action]


class Maze:
    """One document, to be played many times."""

    def __init__(self, case: ReplayedDocument, masked: bool) -> None:
        self._root = _Node(case.start, {}, masked)
        self._case = case
        of_events = cache(self._judged)
        self._quality = cache(lambda node, judge: of_events(node.events, judge))  # a node is far quicker to hash

    def play(self, choose: Chooser, judge: str) -> tuple[list[Move], Outcome]:
        """Play one episode. A run that never stops returns nothing."""
        node, moves, milliseconds = self._root, [], 0.0
        for _ in range(Budget.steps):
            moves.append(move := choose(node.state, node.actions))
            if move.action == STOP:
                break
            node, cost = node.after(move.action)
            milliseconds += cost
        else:
            node = self._root
        return moves, outcome(self._quality(node, judge), len(node.events), len(self._case.labels), milliseconds, 0)

    def _judged(self, events: tuple[Event, ...], judge: str) -> float:
        if judge == "labels":
            return SETUP.quality(events, self._case.labels, (), STARTING_TYPES)
        wanted = verdict.events if (verdict := self._case.corrected) else ()
        return (
            SETUP.quality(events, wanted, (), STARTING_TYPES) if judge == "ql" else document_similarity(events, wanted)
        )


@dataclass(frozen=True)
class Contender:
    algorithm: str
    settings: QLearningConfig
    offset: float = 0  # taken from Q-learning's reward: 1 makes untried actions look better than any tried

    def study(
        self, mazes: Sequence[Maze], checkpoints: Sequence[int], unseen: Sequence[Maze], seed: int
    ) -> list[float]:
        """The mean reward of its greedy policy at each checkpoint."""
        learner, scores = self._learner(seed), []
        explore = partial(learner.choose, explore=True)
        for reviewed, maze in enumerate(islice(_stream(mazes, random.Random(seed)), checkpoints[-1]), 1):
            learner.learn(*maze.play(explore, self.algorithm))
            if reviewed in checkpoints:
                greedy = cache(learner.choose)
                scores.append(fmean(SETUP.weights.reward(one.play(greedy, "labels")[1]) for one in unseen))
        return scores

    def _learner(self, seed: int) -> Learner:
        if self.algorithm == "ql":
            return LEARNERS["ql"](seed, self.settings, lambda final: SETUP.weights.reward(final) - self.offset)
        return LEARNERS[self.algorithm](seed, self.settings)


def contenders(algorithm: str, wide: bool) -> list[Contender]:
    """The paper's settings, or a wider search around them."""
    if not wide:
        return [
            Contender(algorithm, QLearningConfig(gamma=g, trace_decay=t)) for g, t in product((0.9, 1), (0, 0.95, 1))
        ]
    grid = product((0.1, 0.4), (0.9, 1), (0, 0.95), (None, 0.05), (0, 0.6))
    return [Contender(algorithm, QLearningConfig(e, 500, 0.05, g, t, alpha), offset) for e, g, t, alpha, offset in grid]


def _stream(mazes: Sequence[Maze], rng: random.Random) -> Iterator[Maze]:
    while True:
        yield from rng.sample(mazes, len(mazes))
