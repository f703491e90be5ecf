"""Running a document through the services that a policy chooses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from chainapp.chain.episode import Episode


class Choice(NamedTuple):
    action: str
    state: str = ""  # as the policy saw it
    probability: float = 1.0


Policy = Callable[[Episode], Choice]


@dataclass(frozen=True)
class Budget:
    steps: int = 30
    seconds: float = 300


def run(episode: Episode, policy: Policy, budget: Budget = Budget()) -> Episode:
    """Follow the policy to its stop. If the budget runs out first, the result is not `stopped`."""
    while not episode.stopped and len(episode.steps) < budget.steps and episode.elapsed_ms < budget.seconds * 1000:
        episode = episode.after(*policy(episode))
    return episode
