"""A desk's choice of learner, reward and preferences, and what follows from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chainapp.errors import UserError
from chainapp.events import Event, Taxonomy
from chainapp.events.similarity import document_similarity
from chainapp.registry.edit_cost import edit_cost
from chainapp.registry.preferences import Preferences
from learning.catalogue import LEARNERS, REWARDS
from learning.experience import Learner, Outcome
from learning.replay import induction
from learning.replay.decision_trees import Rules
from learning.replay.proposing import Fitter
from learning.replay.table import ReplayTable
from learning.replay.tree import ReplayTree
from learning.replay.trials import rules_by_trial

DEFAULT, ORDINAL = "default", "ordinal"
LEARNER_NAMES = (DEFAULT, *LEARNERS)
REWARD_NAMES = (DEFAULT, ORDINAL, *REWARDS)
ORDINAL_SCALE = 0.2  # puts φ on the scale that the default learner's priors assume


@dataclass(frozen=True)
class Setup:
    preferences: tuple[str, ...] = ()  # keys of STATEMENTS
    learner: str = DEFAULT
    reward: str = DEFAULT

    def __post_init__(self) -> None:
        Preferences.stated(self.preferences)
        for what, name, names in (("learner", self.learner, LEARNER_NAMES), ("reward", self.reward, REWARD_NAMES)):
            if name not in names:
                raise UserError(f"There is no {what} named {name!r}. Choose from {', '.join(names)}.")

    @cached_property
    def weights(self) -> Preferences:
        return Preferences.stated(self.preferences)

    def quality(
        self, predicted: Sequence[Event], wanted: Sequence[Event], unjudged: Sequence[Event], types: Taxonomy
    ) -> float:
        """Score predicted events against the right ones: by edit cost, or for the paper's rewards by its σ."""
        if self.reward in (DEFAULT, ORDINAL):
            return self.weights.quality(edit_cost(predicted, wanted, unjudged))
        return document_similarity(predicted, [*wanted, *unjudged], types)

    def rewards(self, outcomes: Sequence[Outcome]) -> list[float]:
        """The reward of each chain on one document. An ordinal reward is Σⱼ pⱼ·φ(f, fⱼ) over those chains."""
        if self.reward != ORDINAL:
            return list(map(self.weights.reward if self.reward == DEFAULT else REWARDS[self.reward], outcomes))
        rounded = [outcome._replace(seconds=float(f"{outcome.seconds:.1g}")) for outcome in outcomes]
        counts = Counter(rounded)
        standing = {f: sum(n * self.weights.phi(f, other) for other, n in counts.items()) for f in counts}
        return [ORDINAL_SCALE * standing[outcome] / len(rounded) for outcome in rounded]

    def fitter(self, replays: Sequence[ReplayTree], outcomes: Sequence[Sequence[Outcome]]) -> Fitter:
        """The chosen learner, as a function that fits rules to a table of these replays, newest first."""

        def by_trial(table: ReplayTable, used: np.ndarray) -> tuple[Rules, np.ndarray]:
            oldest_first = np.flatnonzero(used)[::-1]
            rules = rules_by_trial(self._trial_learner(), ((replays[n], outcomes[n]) for n in oldest_first))
            return rules, table.rewards_of(rules)

        return induction.fit if self.learner == DEFAULT else by_trial

    def _trial_learner(self) -> Learner:
        make = LEARNERS[self.learner]
        if self.reward == ORDINAL and self.learner in ("ql", "dom", "mag"):
            return LEARNERS["dom"](preference=self.weights.phi)  # Q-learning told only φ is SSB Q-learning
        return make(reward=lambda outcome: self.rewards([outcome])[0]) if self.learner == "ql" else make()
