"""What a learner is told, and what it has to do."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol


class Move(NamedTuple):
    """One step of an episode."""

    state: str
    action: str
    offered: tuple[str, ...]  # the actions that it was chosen from
    explored: bool = False  # it was drawn at random


class Outcome(NamedTuple):
    """How an episode ended, as judged by a review."""

    quality: float  # 1 at best
    seconds: float
    found: int  # the events that were extracted
    wanted: int  # the events that there were to extract
    price: float = 0.0


Reward = Callable[[Outcome], float]


class Learner(Protocol):
    @property
    def values(self) -> Mapping[str, Mapping[str, float]]:
        """The estimated action values, by state and then by action."""

    @property
    def visits(self) -> Mapping[str, Mapping[str, float]]:
        """How much feedback stands behind each value."""

    def choose(self, state: str, offered: tuple[str, ...], explore: bool = False) -> Move:
        """Pick one of the offered actions. Without `explore` the choice is greedy, and the same every time."""

    def learn(self, moves: Sequence[Move], outcome: Outcome, weight: float = 1.0) -> None:
        """Learn from an episode, however long ago it was played. A weight below 1 is weak evidence."""

    def imitate(self, moves: Sequence[Move]) -> None:
        """Take these actions in these states until feedback shows better ones."""
