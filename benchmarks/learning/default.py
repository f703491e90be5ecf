"""The default learner on a stream of reviews, with its promotion test."""

import random
from collections.abc import Callable, Sequence
from copy import copy
from typing import Self

from benchmarks.analyst import Analyst
from benchmarks.learning.cases import ReplayedDocument
from chainapp.chain.policy.learned import LearnedPolicy
from chainapp.chain.runner import run
from chainapp.registry.verdict import Verdict
from learning.replay.induction import fit
from learning.replay.proposing import propose
from learning.replay.table import ReplayTable
from learning.replay.tree import ReplayTree

WRONG_SHARE = 0.2

Reviewer = Callable[[ReplayedDocument, LearnedPolicy, random.Random], Verdict | None]


def corrects(case: ReplayedDocument, policy: LearnedPolicy, rng: random.Random) -> Verdict | None:
    return case.corrected


def picks(case: ReplayedDocument, policy: LearnedPolicy, rng: random.Random) -> Verdict | None:
    return case.picked(policy)


def errs(others: Sequence[ReplayedDocument]) -> Reviewer:
    """A wrong verdict calls a report of an event empty, and gives an empty one another document's events."""
    inventions = [case.labels for case in others if case.labels]

    def review(case: ReplayedDocument, policy: LearnedPolicy, rng: random.Random) -> Verdict | None:
        if rng.random() >= WRONG_SHARE:
            return case.corrected
        return Analyst().correct(run(case.start, policy), () if case.labels else rng.choice(inventions))

    return review


class Student:
    """It knows nothing of the expert: at first it stops without extracting."""

    def __init__(self, seed: int, reviewer: Reviewer = corrects) -> None:
        self.rng, self.reviewer = random.Random(seed), reviewer
        self.policy = LearnedPolicy(from_expert=False)
        self._replays: list[ReplayTree] = []  # newest first

    def copy(self) -> Self:
        other = copy(self)
        other._replays = list(self._replays)
        return other

    def study(self, cases: Sequence[ReplayedDocument], checkpoints: Sequence[int], unseen: ReplayTable) -> list[float]:
        """The mean reward of the live policy at each checkpoint, which is also when it is updated."""
        scores = []
        for reviewed, case in enumerate(self.rng.sample(cases, checkpoints[-1]), 1):
            if verdict := self.reviewer(case, self.policy, self.rng):
                self._replays.insert(0, case.to_tree(verdict))
            if reviewed in checkpoints:
                rules, promotion = propose(ReplayTable(self._replays, from_expert=False), self.policy.rules, fit)
                self.policy = LearnedPolicy(rules, from_expert=False) if promotion.passed else self.policy
                scores.append(float(unseen.rewards_of(self.policy.rules).mean()))
        return scores
