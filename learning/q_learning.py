"""Tabular Q-learning with Watkins's eligibility traces, for episodes that are rewarded only at their end."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

from learning.experience import Move, Outcome, Reward
from learning.paper_feedback import quality_per_second

VISIT_EXPONENT = 0.55
EXPERT_VALUE = 1.0


@dataclass(frozen=True)
class QLearningConfig:
    epsilon: float = 0.4
    halve_every: int = 1000  # episodes learned from
    min_epsilon: float = 0.05
    gamma: float = 0.9
    trace_decay: float = 0.95  # λ
    alpha: float | None = None  # None is 1/n^0.55, where n counts the visits to a state and action


class QLearning:
    def __init__(
        self, seed: int = 0, settings: QLearningConfig = QLearningConfig(), reward: Reward = quality_per_second
    ) -> None:
        self.settings, self.reward = settings, reward
        self.values: dict[str, dict[str, float]] = {}
        self.visits: dict[str, dict[str, float]] = {}
        self.episodes = 0
        self._rng = random.Random(seed)

    @property
    def epsilon(self) -> float:
        settings = self.settings
        halved = settings.epsilon * 0.5 ** (self.episodes // settings.halve_every)
        return max(halved, min(settings.min_epsilon, settings.epsilon))

    def choose(self, state: str, offered: tuple[str, ...], explore: bool = False) -> Move:
        if explore and self._rng.random() < self.epsilon:
            return Move(state, self._rng.choice(offered), offered, explored=True)
        values = self._values_of(state, offered)
        best = max(values)
        if explore and values.count(best) > 1:
            tied = [action for action, value in zip(offered, values, strict=True) if value == best]
            return Move(state, self._rng.choice(tied), offered)
        return Move(state, offered[values.index(best)], offered)

    def learn(self, moves: Sequence[Move], outcome: Outcome, weight: float = 1.0) -> None:
        if weight <= 0:
            return
        gamma, decay = self.settings.gamma, self.settings.gamma * self.settings.trace_decay
        traces: dict[tuple[str, str], float] = {}  # each one's eligibility, times its learning rate
        for move, following in zip(moves, [*moves[1:], None], strict=False):
            if following:
                ahead = self._values_of(following.state, following.offered)
                best = max(ahead)
                target, stays_greedy = gamma * best, ahead[following.offered.index(following.action)] == best
            else:
                target, stays_greedy = self.reward(outcome), False
            td_error = target - self.values.setdefault(move.state, {}).setdefault(move.action, 0.0)
            traces[move.state, move.action] = self._visit(move, weight)
            for (state, action), trace in traces.items():
                self.values[state][action] += trace * td_error
            # What follows an action that is not the best says nothing of the greedy policy before it.
            traces = {pair: trace * decay for pair, trace in traces.items()} if stays_greedy and decay else {}
        self.episodes += 1

    def imitate(self, moves: Sequence[Move]) -> None:
        for steps_left, move in enumerate(reversed(moves)):
            row = self.values.setdefault(move.state, {})
            row.setdefault(move.action, EXPERT_VALUE * self.settings.gamma**steps_left)

    def _values_of(self, state: str, offered: tuple[str, ...]) -> list[float]:
        return list(map(self.values.get(state, {}).get, offered, repeat(0.0)))

    def _visit(self, move: Move, weight: float) -> float:
        """Count the visit, and give its learning rate."""
        visits = self.visits.setdefault(move.state, {})
        visits[move.action] = count = visits.get(move.action, 0) + weight
        return min(weight, 1) * (self.settings.alpha or max(count, 1) ** -VISIT_EXPONENT)
