import pytest

from learning.catalogue import LEARNERS, REWARDS
from learning.experience import Move, Outcome
from learning.q_learning import QLearning, QLearningConfig

OFFERED = ("go", "stray")
CORRIDOR = [Move(state, "go", OFFERED) for state in "abc"]
PERFECT = Outcome(quality=1, seconds=1, found=1, wanted=1)


def test_without_traces_a_reward_goes_back_one_step_an_episode():
    learner = QLearning(settings=QLearningConfig(gamma=0.9, trace_decay=0, alpha=0.5))
    learner.learn(CORRIDOR, PERFECT)
    assert [learner.values[state]["go"] for state in "abc"] == [0, 0, 0.5]
    learner.learn(CORRIDOR, PERFECT)
    assert [learner.values[state]["go"] for state in "abc"] == [0, 0.225, 0.75]


def test_traces_carry_a_reward_back_at_once():
    learner = QLearning(settings=QLearningConfig(gamma=0.5, trace_decay=0.5))
    learner.learn(CORRIDOR, PERFECT)
    assert [learner.values[state]["go"] for state in "abc"] == [1 / 16, 1 / 4, 1]


def test_a_stray_action_is_not_blamed_on_the_steps_before_it():
    learner = QLearning(settings=QLearningConfig(gamma=1, trace_decay=1))
    learner.learn(CORRIDOR, PERFECT)
    learner.learn([*CORRIDOR[:2], Move("c", "stray", OFFERED, explored=True)], Outcome(0, 9, found=0, wanted=1))
    assert learner.values == {"a": {"go": 1}, "b": {"go": 1}, "c": {"go": 1, "stray": -9}}


def test_the_learning_rate_falls_with_visits():
    learner = QLearning(reward=lambda outcome: outcome.quality)
    learner.learn(CORRIDOR[:1], PERFECT._replace(quality=0))
    learner.learn(CORRIDOR[:1], PERFECT)
    assert learner.values["a"]["go"] == pytest.approx(1 / 2**0.55)


def test_epsilon_halves_down_to_its_floor():
    learner, seen = QLearning(settings=QLearningConfig(epsilon=0.4, halve_every=2, min_epsilon=0.1)), []
    for _ in range(7):
        seen.append(learner.epsilon)
        learner.learn(CORRIDOR, PERFECT)
    assert seen == [0.4, 0.4, 0.2, 0.2, 0.1, 0.1, 0.1]


@pytest.mark.parametrize(
    ("outcome", "reward"),
    [(Outcome(0.5, 4, 1, 1), 0.125), (Outcome(0, 4, 1, 0), -4), (Outcome(0, 4, 0, 1), -4), (Outcome(1, 4, 0, 0), -4)],
)
def test_the_papers_reward(outcome, reward):
    assert REWARDS["paper"](outcome) == reward


def test_an_unknown_name_is_answered_with_the_choices():
    with pytest.raises(KeyError, match=r"no learner named 'sarsa'\. Choose from .*dom, mag, .*ql"):
        LEARNERS["sarsa"]
