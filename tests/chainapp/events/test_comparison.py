import datetime
import math
from functools import partial

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from chainapp.events import DateRange, Event, Participant, Place
from chainapp.events.comparison import (
    LONGEST_NAME,
    compatible_dates,
    compatible_names,
    compatible_participants,
    compatible_places,
    date_credit,
    days_apart,
    index_key,
    kilometres,
    name_key,
    participant_credit,
    place_credit,
    same_name,
    same_place,
    share_a_day,
    spelling_key,
    toll_credit,
)
from chainapp.events.event import Answers
from chainapp.registry.edit_cost import EditCost, edit_cost

GAO = Place("Gao", country="ML", lat=16.27, lon=-0.04, within=("Gao Region",))
SUBURB = Place("Djidara", country="ML", lat=16.3, lon=-0.05)
BAMAKO = Place("Bamako", country="ML", lat=12.65, lon=-8.0)
REGION = Place("Gao Region", country="ML", lat=16.27, lon=-0.04, precision="province")
MALI = Place("Mali", country="ML", precision="country")

group = partial(Participant, "organization")


def may(first, last=None):
    """Days of May. Without a first day, it is "on or before" the last."""
    return DateRange(first and datetime.date(2024, 5, first), datetime.date(2024, 5, last or first))


# Few words, days and places, so that the two sides of a comparison often match.
names = st.builds(
    "{}{}".format,
    st.sampled_from(["", "the ", "les ", "La ", "l'"]),
    st.sampled_from(["FARC", "Farc", "Paz", "rebel", "rebels", "Shining Path", "SP", "Sénégal", "Senegal"]),
)
days = st.integers(1, 6)
dates = st.builds(may, st.none(), days) | st.tuples(days, days).map(lambda ends: may(*sorted(ends)))
places = st.sampled_from([GAO, SUBURB, BAMAKO, REGION, MALI, Place("GAO"), Place("Gao", country="BF")])


def test_a_spelling_key_drops_case_accents_and_punctuation():
    assert spelling_key("N'Djaména") == spelling_key("N DJAMENA") == "n djamena"


def test_a_name_key_drops_only_english_articles():
    assert [name_key(name) for name in ("The FARC", "La Paz")] == ["farc", "la paz"]


def test_an_index_key_keeps_any_script_and_fits_its_column():
    assert index_key("The ＦＡＲＣ") == "farc"
    assert index_key("داعش") not in ("", index_key("حماس"))
    assert len(index_key("x" * 999)) == LONGEST_NAME


@pytest.mark.parametrize(
    ("one", "other", "is_same", "is_compatible"),
    [
        ("les FARC", "the Farc", True, True),
        ("l'armée", "Armee", True, True),
        ("rebels", "FMLN rebel", False, True),
        ("ELN", "Ejército de Liberación Nacional", False, True),
        ("Lagos", "gos", False, False),
        ("FARC", "ELN", False, False),
        ("", "FARC", False, False),
    ],
)
def test_names(one, other, is_same, is_compatible):
    assert (same_name(one, other), compatible_names(one, other)) == (is_same, is_compatible)


def test_a_participant_is_right_by_an_alias_of_the_label_but_not_by_part_of_its_name():
    label = group("Shining Path", aliases=("Sendero Luminoso",))
    assert [participant_credit(group(name), label) for name in ("el Sendero Luminoso", "Sendero")] == [1, 0]
    assert compatible_participants(group("Sendero"), label)
    assert compatible_participants(group("the Maoists", actor="Shining Path"), label)


@pytest.mark.parametrize(
    ("one", "other", "shared", "apart"),
    [(may(1, 3), may(3, 5), True, 0), (may(1), may(4), False, 3), (may(None, 3), may(1), False, 0)],
)
def test_dates(one, other, shared, apart):
    assert (share_a_day(one, other), days_apart(one, other), compatible_dates(one, other)) == (shared, apart, not apart)


@pytest.mark.parametrize(
    ("date", "labelled", "credit"),
    [
        (may(2), may(1, 3), 1),
        (may(1, 3), may(2), 0),
        (may(None, 3), may(None, 3), 1),
        (may(3), may(None, 3), 0),
        (None, None, 1),
        (None, may(2), 0),
        (may(2), None, 0),
    ],
)
def test_a_date_is_right_within_the_labelled_range(date, labelled, credit):
    assert date_credit(date, Event("attack", date=labelled)) == credit


@pytest.mark.parametrize(
    ("other", "is_same", "is_compatible", "credit"),
    [
        (Place("GAO", country="ML"), True, True, 1),
        (SUBURB, True, True, 0),
        (REGION, False, True, 0.5),
        (MALI, False, True, 0),
        (BAMAKO, False, False, 0),
        (Place("Gao", country="BF"), False, False, 0),
    ],
)
def test_places_against_a_town(other, is_same, is_compatible, credit):
    assert (same_place(other, GAO), compatible_places(other, GAO)) == (is_same, is_compatible)
    assert place_credit(other, Event("attack", place=GAO)) == credit


def test_distance_is_infinite_off_the_map():
    assert kilometres(GAO, BAMAKO) == pytest.approx(947, rel=0.02)
    assert kilometres(GAO, MALI) == math.inf


def test_a_labels_other_answers_are_right_too_and_unknown_is_not_zero():
    label = Event("attack", may(1), GAO, killed=0, also=Answers(date=(may(5),), place=(BAMAKO,), killed=(4,)))
    assert (date_credit(may(5), label), place_credit(BAMAKO, label), place_credit(None, label)) == (1, 1, 0)
    assert [toll_credit("killed", count, label) for count in (0, 4, 3, None)] == [1, 1, 0, 0]


@seed(0)
@given(names, names)
def test_names_compare_the_same_both_ways_and_strict_implies_loose(one, other):
    assert same_name(one, one)
    assert same_name(one, other) == same_name(other, one)
    assert compatible_names(one, other) == compatible_names(other, one)
    assert compatible_names(one, other) or not same_name(one, other)


@seed(0)
@given(dates, dates)
def test_dates_compare_the_same_both_ways_and_strict_implies_loose(one, other):
    assert (share_a_day(one, other), days_apart(one, other)) == (share_a_day(other, one), days_apart(other, one))
    assert date_credit(one, Event("attack", date=other)) <= share_a_day(one, other) <= compatible_dates(one, other)


@seed(0)
@given(places, places)
def test_places_compare_the_same_both_ways_and_strict_implies_loose(one, other):
    assert same_place(one, other) == same_place(other, one)
    assert compatible_places(one, other) == compatible_places(other, one)
    assert compatible_places(one, other) or not (same_place(one, other) or place_credit(one, Event("", place=other)))


def cost_of(name, label):
    return edit_cost(*([Event("attack", participants=(group(one),))] for one in (name, label)))


@pytest.mark.parametrize("name", ["les FARC", "las FARC", "the FARC"])
def test_an_article_costs_nothing_in_the_reward(name):
    assert cost_of(name, "FARC") == cost_of("FARC", name) == EditCost()


def test_another_name_costs_a_missed_and_a_false_value():
    assert cost_of("ELN", "FARC") == EditCost(missed=1, false=1, edits=1)


def test_an_area_around_the_place_is_half_right_in_the_reward():
    assert edit_cost([Event("attack", place=REGION)], [Event("attack", place=GAO)]) == EditCost(0.5, 0.5, 1)


def test_names_that_are_only_articles_are_not_all_one():
    assert (same_name("A", "The"), same_name("A", "a")) == (False, True)


def test_a_distance_is_the_same_both_ways():
    oslo, tunis = Place("Oslo", lat=59.9, lon=10.7), Place("Tunis", lat=36.8, lon=10.2)
    assert kilometres(oslo, tunis) == kilometres(tunis, oslo) == pytest.approx(2570, abs=15)
