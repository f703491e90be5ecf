"""A replay scored against a verdict: what the learners read."""

from collections.abc import Sequence
from typing import Self

from chainapp.chain.policy.replay import Replayed
from chainapp.core.serialization import Packed
from chainapp.events import Event, Taxonomy
from chainapp.feedback.learners import Setup
from learning.experience import Outcome
from learning.replay.tree import Fork, ReplayTree


class ScoredReplay(Packed, frozen=True):
    language: str
    tree: Fork | int
    outcomes: list[Outcome]  # by the number of the end
    format: int = 1

    @classmethod
    def of(
        cls, replayed: Replayed, wanted: Sequence[Event], unjudged: Sequence[Event], setup: Setup, types: Taxonomy
    ) -> Self:
        extractions = [
            (setup.quality(predicted, wanted, unjudged, types), len(predicted)) for predicted in replayed.extractions
        ]
        outcomes = [
            outcome(*extractions[end.extraction], len(wanted), end.cpu_ms + end.wait_ms, end.price)
            for end in replayed.ends
        ]
        return cls(replayed.language, replayed.tree, outcomes)

    def to_tree(self, setup: Setup, weight: float) -> ReplayTree:
        return ReplayTree(self.language, self.tree, setup.rewards(self.outcomes), weight)


def outcome(quality: float, found: int, wanted: int, milliseconds: float, price: float) -> Outcome:
    return Outcome(round(float(quality), 6), round(milliseconds / 1000, 6), found, wanted, price)
