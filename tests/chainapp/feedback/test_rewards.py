from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.errors import UserError
from chainapp.events import Answers, DateRange, Event, Participant, Place
from chainapp.feedback.learners import Setup
from chainapp.registry.edit_cost import EditCost, edit_cost
from chainapp.registry.preferences import STATEMENTS, Preferences
from learning.experience import Outcome

DAY = DateRange(date(2024, 3, 4), date(2024, 3, 4))
VICTIM = Participant("victim", "the Mayor", aliases=("Ana Ruiz",))
LABEL = Event("bombing", DAY, Place("Quetta", country="PK"), (VICTIM,), killed=3)
TYPE_ONLY = Event.from_json({"type": "bombing"})


@pytest.mark.parametrize(
    ("said", "wanted", "expected"),
    [
        ([LABEL], [LABEL], EditCost(0, 0, 0)),
        ([], [], EditCost(0, 0, 0)),
        ([], [LABEL], EditCost(5, 0, 5)),
        ([LABEL], [], EditCost(0, 5, 1)),
        ([LABEL, LABEL], [LABEL], EditCost(0, 5, 1)),
        ([LABEL.but(killed=4)], [LABEL], EditCost(1, 1, 1)),
        ([LABEL.but(killed=None, wounded=0)], [LABEL], EditCost(1, 1, 2)),
        ([LABEL.but(type="arson")], [LABEL], EditCost(1, 1, 1)),
        ([LABEL.but(type="arson")], [LABEL.but(also=Answers(type=("arson",)))], EditCost(0, 0, 0)),
        ([LABEL.but(participants=(Participant("victim", "ANA RUIZ"),))], [LABEL], EditCost(0, 0, 0)),
        ([LABEL.but(date=DateRange(None, DAY.end))], [LABEL], EditCost(1, 1, 1)),
        ([LABEL.but(place=Place("Quetta"))], [LABEL], EditCost(1, 1, 1)),
        ([LABEL], [TYPE_ONLY], EditCost(0, 0, 0)),
        ([LABEL.but(place=Place("Quetta"))], [TYPE_ONLY], EditCost(0.5, 0, 0.5)),
        ([LABEL, LABEL.but(type="riot")], [TYPE_ONLY], EditCost(0, 1, 1)),
    ],
)
def test_fixes_count_the_values_that_an_analyst_has_to_touch(said, wanted, expected):
    assert edit_cost(said, wanted) == expected


def test_an_unjudged_event_counts_neither_found_nor_missed():
    assert edit_cost([LABEL.but(killed=9)], [], [LABEL]) == edit_cost([], [], [LABEL]) == EditCost()


def test_statements_turn_the_choice_between_a_miss_and_a_false_event():
    miss, false = Outcome(0.5, 0.01, 0, 1), Outcome(0.5, 0.01, 1, 0)
    for keys, sign in (((), -1), (("no_false",), 1)):
        weights = Preferences.stated(keys)
        assert sign * (weights.quality(edit_cost([], [LABEL])) - weights.quality(edit_cost([LABEL], []))) > 0
        assert weights.phi(miss, false) == sign


def test_when_speed_matters_a_quick_rough_answer_wins():
    rough, careful = Outcome(0.8, 0.002, 1, 1), Outcome(0.9, 0.5, 1, 1)
    for keys, winner, loser in (((), careful, rough), (("speed",), rough, careful)):
        weights = Preferences.stated(keys)
        assert weights.reward(winner) > weights.reward(loser)
        assert weights.phi(winner, loser) == 1


outcomes = st.builds(Outcome, st.floats(-1, 1), st.floats(0, 5), st.integers(0, 2), st.integers(0, 2), st.floats(0, 1))


@given(outcomes, outcomes, st.sampled_from(list(STATEMENTS)))
def test_phi_is_skew_symmetric(first, second, key):
    phi = Preferences.stated([key]).phi
    assert phi(first, second) == -phi(second, first)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"preferences": ("no_false", "no_misses")}, "contradicts"),
        ({"preferences": ("haste",)}, "Choose from no_false"),
        ({"learner": "oracle"}, "Choose from default"),
    ],
)
def test_a_setup_that_makes_no_sense_is_refused(fields, message):
    with pytest.raises(UserError, match=message):
        Setup(**fields)
