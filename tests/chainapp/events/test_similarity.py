import datetime
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.events import Answers, DateRange, Event, Participant, Place, Taxonomy
from chainapp.events.pairing import best_pairing
from chainapp.events.similarity import (
    PartialDate,
    Weights,
    date_similarity,
    dimensions,
    document_similarity,
    name_similarity,
    place_similarity,
    similarity,
    type_similarity,
)


def day(iso):
    return DateRange(datetime.date.fromisoformat(iso), datetime.date.fromisoformat(iso))


TUESDAY_7_OCTOBER = day("1969-10-07")
BOMBING = Event("bombing", TUESDAY_7_OCTOBER, Place("Quetta", country="PK"), (Participant("target", "market"),))
FIRE = Event("fire", day("2001-02-03"), Place("Lyon", country="FR"), (Participant("victim", "Zoé Dubois"),))


def test_the_papers_worked_examples():
    assert type_similarity("attack", "bombing") == 1
    assert date_similarity(TUESDAY_7_OCTOBER, PartialDate(month=10)) == 1 / 10
    assert date_similarity(TUESDAY_7_OCTOBER, PartialDate(weekday=1)) == 1 / 7
    assert name_similarity("Dr Dolittle PhD", "Doolittle") == 0.875


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (DateRange(datetime.date(1969, 10, 1), datetime.date(1969, 10, 31)), 1),
        (DateRange(None, datetime.date(1969, 10, 7)), 1),
        (DateRange(None, datetime.date(1969, 10, 6)), 0),
        (day("1969-10-08"), 1 / 10),
        (day("1969-11-04"), 1 / 7),
        (day("1969-11-05"), 0),
    ],
)
def test_dates_agree_on_a_common_day_and_partly_on_what_they_imply(other, expected):
    assert date_similarity(TUESDAY_7_OCTOBER, other) == date_similarity(other, TUESDAY_7_OCTOBER) == expected


def test_types_are_compared_in_the_desks_own_tree():
    assert type_similarity("fire", "accident") == 0
    assert type_similarity("fire", "accident", Taxonomy({"fire": "accident"})) == 1


def test_places_agree_on_any_common_area():
    assert place_similarity(Place("QUETTA"), Place("Hazara Town", within=("Quetta",))) == 1
    assert place_similarity(Place("Quetta", country="PK"), Place("Lahore", country="PK")) == 1
    assert place_similarity(Place("Quetta"), Place("Lyon")) == 0


def test_names_below_the_threshold_score_nothing():
    assert name_similarity("market", "Zoé Dubois") == name_similarity("", "market") == 0


@given(st.text("abc ", max_size=12), st.text("abc ", max_size=12))
def test_name_similarity_is_symmetric_and_bounded(first, second):
    assert 0 <= name_similarity(first, second) == name_similarity(second, first) <= 1


def test_dimensions_are_weighted():
    assert similarity(FIRE.but(type="bombing"), BOMBING, weights=Weights(type=20)) == 20 / 23


def test_an_event_accepted_with_unknown_fields_is_perfect():
    assert similarity(Event("riot"), Event("riot")) == 1
    assert similarity(BOMBING, Event("bombing")) == 1 / 4


def test_what_was_not_labelled_is_not_judged():
    assert dimensions(BOMBING, Event.from_json({"type": "bombing", "date": None})) == {"type": 1, "date": 0}


def test_aliases_and_other_accepted_answers_count():
    label = FIRE.but(
        participants=(Participant("target", "bazaar", aliases=("the market",)),),
        also=Answers(type=("bombing",), date=(BOMBING.date,), place=(BOMBING.place,)),
    )
    assert similarity(BOMBING, label) == 1


@pytest.mark.parametrize(
    ("found", "wanted", "expected"),
    [
        ([], [], 1),
        ([BOMBING], [], 0),
        ([], [BOMBING], 0),
        ([FIRE, BOMBING], [BOMBING, FIRE], 1),
        ([BOMBING], [BOMBING, FIRE], 1 / 2),
        ([BOMBING, BOMBING], [BOMBING], 1 / 2),
    ],
)
def test_missed_false_and_repeated_events_lower_a_documents_similarity(found, wanted, expected):
    assert document_similarity(found, wanted) == expected


@given(st.lists(st.lists(st.integers(0, 5), min_size=4, max_size=4), max_size=4))
def test_no_pairing_beats_the_best_one(scores):
    pairs = best_pairing(range(len(scores)), range(4), lambda left, right: scores[left][right])
    totals = (
        sum(row[right] for row, right in zip(scores, order, strict=False)) for order in itertools.permutations(range(4))
    )
    assert sum(pair.score for pair in pairs) == max(totals)
    assert len({pair.left for pair in pairs}) == len({pair.right for pair in pairs}) == len(pairs)
    assert all(pair.score > 0 for pair in pairs)
