import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.experience import Move, Outcome
from learning.paper_feedback import dominance, magnitude
from learning.q_learning import QLearningConfig
from learning.ssb_q_learning import SSBQLearning, dom

# Each die beats the next, and the last beats the first. Equal shares of them lose to A.
DICE = {"A": (1, 4, 4, 4, 4, 4), "B": (3, 3, 3, 3, 3, 6), "C": (2, 2, 2, 5, 5, 5)}
outcomes = st.builds(Outcome, st.floats(0, 1), st.floats(0, 60), st.integers(0, 2), st.integers(0, 2))


def roll(face):
    return Outcome(quality=face / 10, seconds=1, found=1, wanted=1)


def higher(first, second):
    return (first.quality > second.quality) - (first.quality < second.quality)


def best_response_gain(mixture):
    """What the best single die wins on average against these frequencies of outcomes."""
    return max(
        sum(share * higher(roll(face), other) for face in faces for other, share in mixture.items()) / 6
        for faces in DICE.values()
    )


@pytest.mark.parametrize("seed", range(3))
def test_no_die_beats_the_mixture_learned_on_non_transitive_dice(seed):
    learner = SSBQLearning(seed, QLearningConfig(epsilon=0.5, min_epsilon=0.5), preference=higher)
    chance = random.Random(seed)
    for _ in range(100_000):
        move = learner.choose("start", tuple(DICE), explore=True)
        learner.learn([move], roll(chance.choice(DICE[move.action])))
    for faces in DICE.values():
        assert best_response_gain({roll(face): count / 6 for face, count in Counter(faces).items()}) > 0.16
    # Playing the three dice equally often would concede 0.074.
    assert best_response_gain(learner.frequencies) < 0.035


def test_the_reward_is_the_preference_over_past_outcomes_without_exploration():
    learner, found, nothing = dom(), Outcome(1, 1, 1, 1), Outcome(0, 1, 0, 1)
    for outcome, explored in [(nothing, False), (nothing, False), (nothing, False), (found, False), (found, True)]:
        learner.learn([Move("s", "a", ("a",), explored)], outcome)
    assert learner.frequencies == {nothing: 3 / 4, found: 1 / 4}
    assert (learner.reward(found), learner.reward(nothing)) == (3 / 4, -1 / 4)


@pytest.mark.parametrize(
    ("first", "second", "ordinal", "weighted"),
    [
        (Outcome(0, 50, 1, 0), Outcome(1, 1, 0, 0), 1, 1000),
        (Outcome(0.9, 50, 1, 1), Outcome(0.2, 1, 1, 1), -1, 100),
        (Outcome(0.5, 1, 1, 1), Outcome(0.55, 7, 1, 1), 1, 10),
        (Outcome(0, 1, 0, 1), Outcome(1, 7, 0, 0), 1, 10),
        (Outcome(0.5, 1, 1, 1), Outcome(0.5, 6, 1, 1), 0, 0),
    ],
)
def test_the_papers_preferences(first, second, ordinal, weighted):
    assert (dominance(first, second), magnitude(first, second)) == (ordinal, weighted)


@given(outcomes, outcomes)
def test_preferences_are_skew_symmetric(first, second):
    assert dominance(first, second) == -dominance(second, first)
    assert magnitude(first, second) == -magnitude(second, first)
