"""The default learner on a stream of reviews, with its gate."""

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


def corrects(case: ReplayedDocument, policy: LearnedPolicy, chance: random.Random) -> Verdict | None:
    return case.corrected


def picks(case: ReplayedDocument, policy: LearnedPolicy, chance: random.Random) -> Verdict | None:
    return case.picked(policy)


def errs(others: Sequence[ReplayedDocument]) -> Reviewer:
    """A wrong verdict calls a report of an event empty, and gives an empty one another document's events."""
    inventions = [case.labels for case in others if case.labels]

    def review(case: ReplayedDocument, policy: LearnedPolicy, chance: random.Random) -> Verdict | None:
        if chance.random() >= WRONG_SHARE:
            return case.corrected
        return Analyst().correct(run(case.start, policy), () if case.labels else chance.choice(inventions))

    return review


class Student:
    """It knows nothing of the expert: at first it stops without extracting."""

    def __init__(self, seed: int, reviewer: Reviewer = corrects) -> None:
        self.chance, self.reviewer = random.Random(seed), reviewer
        self.policy = LearnedPolicy(from_expert=False)
        self._lessons: list[ReplayTree] = []  # newest first

    def copy(self) -> Self:
        other = copy(self)
        other._lessons = list(self._lessons)
        return other

    def study(self, cases: Sequence[ReplayedDocument], checkpoints: Sequence[int], unseen: ReplayTable) -> list[float]:
        """The mean reward of the live policy at each checkpoint, which is also when it is updated."""
        scores = []
        for reviewed, case in enumerate(self.chance.sample(cases, checkpoints[-1]), 1):
            if verdict := self.reviewer(case, self.policy, self.chance):
                self._lessons.insert(0, case.lesson(verdict))
            if reviewed in checkpoints:
                rules, trial = propose(ReplayTable(self._lessons, from_expert=False), self.policy.rules, fit)
                self.policy = LearnedPolicy(rules, from_expert=False) if trial.passed else self.policy
                scores.append(float(unseen.rewards_of(self.policy.rules).mean()))
        return scores
