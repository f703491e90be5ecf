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
    """A reviewer who at times calls a report of an event empty, or gives an empty one another document's events."""
    inventions = [case.labels for case in others if case.labels]

    def review(case: ReplayedDocument, policy: LearnedPolicy, rng: random.Random) -> Verdict | None:
        if rng.random() >= WRONG_SHARE:
            return case.corrected
        return Analyst().correct(run(case.start, policy), () if case.labels else rng.choice(inventions))

    return review


class Student:
    """The default learner without the expert prior: at first it stops without extracting."""

    def __init__(self, seed: int, reviewer: Reviewer = corrects) -> None:
        self.rng, self.reviewer = random.Random(seed), reviewer
        self.policy = LearnedPolicy(from_expert=False)
        self.history: list[ReplayTree | None] = []  # an entry for each review, oldest first

    def copy(self) -> Self:
        other = copy(self)
        other.history = list(self.history)
        return other

    def study(self, cases: Sequence[ReplayedDocument], checkpoints: Sequence[int], unseen: ReplayTable) -> list[float]:
        """The mean reward of the live policy at each checkpoint, which is also when it is updated."""
        scores = []
        for reviewed, case in enumerate(self.rng.sample(cases, checkpoints[-1]), 1):
            verdict = self.reviewer(case, self.policy, self.rng)
            self.history.append(case.to_tree(verdict) if verdict else None)
            if reviewed in checkpoints:
                newest_first = list(filter(None, reversed(self.history)))
                rules, promotion = propose(ReplayTable(newest_first, from_expert=False), self.policy.rules, fit)
                self.policy = LearnedPolicy(rules, from_expert=False) if promotion.passed else self.policy
                scores.append(float(unseen.rewards_of(self.policy.rules).mean()))
        return scores
