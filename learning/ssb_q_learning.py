"""SSB Q-learning (Gilbert et al., UAI 2016): Q-learning that is told only which of two outcomes is preferred.

An outcome's reward is how it fares against the outcomes that the learner has been getting. That is fictitious
play, so with circular preferences it is the mixture of those outcomes that converges, and not the last policy.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from operator import mul

from learning.experience import Move, Outcome
from learning.paper_feedback import dominance, magnitude
from learning.q_learning import QLearning, QLearningConfig

Preference = Callable[[Outcome, Outcome], float]  # φ: above 0 if the first is better, and φ(f, g) = -φ(g, f)
UNDISCOUNTED = QLearningConfig(gamma=1)


class SSBQLearning(QLearning):
    def __init__(self, seed: int = 0, settings: QLearningConfig = UNDISCOUNTED, *, preference: Preference) -> None:
        super().__init__(seed, settings, reward=self._expected_preference)
        self.preference = preference
        self.outcomes: dict[Outcome, float] = {}  # counts, over the episodes without exploration
        self._phi: dict[Outcome, list[float]] = {}  # φ against each of `outcomes`, kept because it never changes

    @property
    def frequencies(self) -> dict[Outcome, float]:
        """The empirical distribution of past outcomes: p in the paper."""
        total = sum(self.outcomes.values())
        return {outcome: count / total for outcome, count in self.outcomes.items()}

    def learn(self, moves: Sequence[Move], outcome: Outcome, weight: float = 1.0) -> None:
        final = _final_state(outcome)
        super().learn(moves, final, weight)
        if weight > 0 and not any(move.explored for move in moves):
            self.outcomes[final] = self.outcomes.get(final, 0) + weight

    def _expected_preference(self, outcome: Outcome) -> float:
        """The reward of outcome f: its mean preference over past outcomes, Σⱼ pⱼ·φ(f, fⱼ)."""
        phi, counts = self._phi.setdefault(outcome, []), self.outcomes.values()
        phi += [self.preference(outcome, past) for past in islice(self.outcomes, len(phi), None)]
        return sum(map(mul, counts, phi)) / (sum(counts) or 1)


def _final_state(outcome: Outcome) -> Outcome:
    """Round an outcome, because the algorithm needs a finite set of them that stays small however long it runs."""
    seconds, price = (float(f"{cost:.2g}") for cost in (outcome.seconds, outcome.price))
    return Outcome(round(outcome.quality, 1), seconds, min(outcome.found, 1), min(outcome.wanted, 1), price)


dom = partial(SSBQLearning, preference=dominance)
mag = partial(SSBQLearning, preference=magnitude)
