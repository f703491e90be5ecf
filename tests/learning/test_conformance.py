"""What every learner does, checked against value iteration on small random decision processes."""

import random
from copy import deepcopy

import pytest

from learning.catalogue import LEARNERS
from learning.experience import Move, Outcome
from learning.q_learning import QLearning, QLearningConfig

ACTIONS = ("a", "b", "c")
SUCCESS, FAILURE = Outcome(1, 1, found=1, wanted=1), Outcome(0, 1, found=0, wanted=1)
every_learner = pytest.mark.parametrize("name", ["ql", "dom", "mag"])


class Layers:
    """Each action leads at random to one of two states in the next layer, and from the last to success or failure."""

    depth = 3

    def __init__(self, seed):
        self.random = random.Random(seed)
        states = [f"{layer}{side}" for layer in range(self.depth) for side in "LR"]
        self.left = {state: dict(zip(ACTIONS, self.random.sample([0.1, 0.5, 0.9], 3), strict=True)) for state in states}
        for action in ACTIONS:  # or every way into the last layer would be as good
            self.left[f"{self.depth - 1}R"][action] /= 3

    def play(self, learner):
        moves, side = [], "L"
        for layer in range(self.depth):
            moves.append(move := learner.choose(f"{layer}{side}", ACTIONS, explore=True))
            side = "L" if self.random.random() < self.left[move.state][move.action] else "R"
        return moves, SUCCESS if side == "L" else FAILURE

    def value_iteration(self, gamma=1, policy=None):
        """Q for a reward of 1 on success: the best possible, or that of following `policy`."""
        worth, table = {f"{self.depth}L": 1 / gamma, f"{self.depth}R": 0}, {}
        for state in reversed(self.left):
            left, right = (worth[f"{int(state[0]) + 1}{side}"] for side in "LR")
            table[state] = {action: gamma * (p * left + (1 - p) * right) for action, p in self.left[state].items()}
            worth[state] = table[state][policy(state)] if policy else max(table[state].values())
        return table


def trained(learner, process, episodes):
    for _ in range(episodes):
        learner.learn(*process.play(learner))
    return learner


def regret(learner, process):
    def greedy(state):
        return learner.choose(state, ACTIONS).action

    return max(process.value_iteration()["0L"].values()) - process.value_iteration(policy=greedy)["0L"][greedy("0L")]


@every_learner
@pytest.mark.parametrize("seed", range(3))
def test_it_does_as_well_as_value_iteration(name, seed):
    process = Layers(seed)
    assert regret(trained(LEARNERS[name](seed=seed), process, 3000), process) < 0.05


@every_learner
def test_it_learns_from_feedback_that_comes_late_and_out_of_order(name):
    process, learner = Layers(4), LEARNERS[name](seed=0)
    for _ in range(10):
        batch = [process.play(learner) for _ in range(300)]
        for moves, outcome in reversed(batch):
            learner.learn(moves, outcome)
    assert regret(learner, process) < 0.05


@every_learner
def test_the_same_seed_learns_the_same(name):
    first, second, other = (trained(LEARNERS[name](seed=seed), Layers(0), 50).values for seed in (1, 1, 2))
    assert first == second != other


@every_learner
def test_it_starts_from_the_expert_and_can_outgrow_it(name):
    process, learner = Layers(0), LEARNERS[name](seed=0)
    worst = {state: min(row, key=row.get) for state, row in process.value_iteration().items()}
    learner.imitate([Move(state, action, ACTIONS) for state, action in worst.items()])
    assert {state: learner.choose(state, ACTIONS).action for state in worst} == worst
    assert regret(trained(learner, process, 3000), process) < 0.05


@every_learner
def test_it_takes_only_what_is_offered_and_explores_only_when_asked(name):
    learner = trained(LEARNERS[name](seed=0), Layers(0), 50)
    moves = {learner.choose("0L", ("b", "new")) for _ in range(50)}
    assert len(moves) == 1
    assert moves.pop().action in {"b", "new"}


@every_learner
def test_feedback_without_weight_teaches_nothing(name):
    process = Layers(0)
    learner = trained(LEARNERS[name](seed=0), process, 50)
    before = deepcopy((learner.values, learner.visits))
    learner.learn(*process.play(learner), weight=0)
    assert (learner.values, learner.visits) == before


@pytest.mark.parametrize("trace_decay", [0, 0.95])
def test_q_learning_finds_the_values_of_value_iteration(trace_decay):
    settings = QLearningConfig(epsilon=1, min_epsilon=1, gamma=0.8, trace_decay=trace_decay)
    process = Layers(0)
    learner = trained(QLearning(0, settings, reward=lambda outcome: outcome.quality), process, 12_000)
    for state, row in learner.values.items():
        assert row == pytest.approx(process.value_iteration(0.8)[state], abs=0.08)
