"""SSB Q-learning (Gilbert et al., UAI 2016): Q-learning that is told only which of two outcomes is preferred.

An outcome's reward is how it fares against the outcomes that the learner has been getting. That is fictitious
play, so with circular preferences it is the mixture of those outcomes that converges, and not the last policy.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from learning.experience import Move, Outcome
from learning.paper_feedback import dominance, magnitude
from learning.q_learning import QLearning, Settings

Preference = Callable[[Outcome, Outcome], float]  # φ: above 0 if the first is better, and φ(f, g) = -φ(g, f)


class SSBQLearning(QLearning):
    def __init__(self, seed: int = 0, settings: Settings = Settings(gamma=1), *, preference: Preference) -> None:
        super().__init__(seed, settings, reward=self._against_the_past)
        self.preference = preference
        self.outcomes: Counter[Outcome] = Counter()  # of the episodes without exploration

    @property
    def frequencies(self) -> dict[Outcome, float]:
        """p."""
        total = self.outcomes.total()
        return {outcome: count / total for outcome, count in self.outcomes.items()}

    def learn(self, moves: Sequence[Move], outcome: Outcome, weight: float = 1.0) -> None:
        final = _final_state(outcome)
        super().learn(moves, final, weight)
        if weight > 0 and not any(move.explored for move in moves):
            self.outcomes[final] += weight  # type: ignore[assignment]

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"outcomes": [[list(outcome), count] for outcome, count in self.outcomes.items()]}

    def load(self, data: Mapping[str, Any]) -> None:
        super().load(data)
        self.outcomes = Counter({Outcome(*fields): count for fields, count in data["outcomes"]})

    def _against_the_past(self, outcome: Outcome) -> float:
        """Σⱼ pⱼ·φ(f, fⱼ)."""
        return sum(share * self.preference(outcome, past) for past, share in self.frequencies.items())


def _final_state(outcome: Outcome) -> Outcome:
    """The algorithm needs a finite set of outcomes, and rounding keeps it small however long it runs."""
    seconds, price = (float(f"{cost:.2g}") for cost in (outcome.seconds, outcome.price))
    return Outcome(round(outcome.quality, 1), seconds, min(outcome.found, 1), min(outcome.wanted, 1), price)


dom = partial(SSBQLearning, preference=dominance)
mag = partial(SSBQLearning, preference=magnitude)
