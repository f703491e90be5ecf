import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.events import Event
from chainapp.models import Trace
from chainapp.registry.verdict import WEIGHTS, verdict_of

BOMBING, RIOT = Event("bombing"), Event("riot")
SHOWN = {1: BOMBING}


def trace(number, action, status=None, event=BOMBING, undoes=None, of=1):
    changes = [{"event": of, "after": {"status": status, "data": event.to_json()}}] if status else []
    return Trace(pk=number, action=action, changes=changes, undoes_id=undoes)


def test_every_action_but_undo_has_a_weight():
    assert set(Trace.Action) - set(WEIGHTS) == {Trace.Action.UNDO}


@pytest.mark.parametrize(
    ("action", "status", "events", "weight"),
    [
        ("accept", "accepted", (BOMBING,), 1),
        ("bulk_accept", "accepted", (BOMBING,), 0.3),
        ("reject", "rejected", (), 1),
        ("bulk_reject", "rejected", (), 0.3),
        ("ignore", "ignored", (), 0.1),
        ("prefer", None, (BOMBING,), 0.5),
        ("export", None, (BOMBING,), 0.05),
        ("open_source", None, (BOMBING,), 0.02),
    ],
)
def test_an_action_gives_labels_and_a_weight(action, status, events, weight):
    verdict = verdict_of([trace(1, action, status)], SHOWN)
    assert (verdict.events, verdict.weight, verdict.action) == (events, weight, action)


def test_silence_is_no_verdict():
    assert verdict_of([], SHOWN) is None
    assert verdict_of([trace(1, "open_source")], {}) is None


def test_an_event_that_was_passed_by_is_neither_right_nor_wrong():
    verdict = verdict_of([trace(1, "accept", "accepted"), trace(2, "export")], {1: BOMBING, 2: RIOT})
    assert (verdict.events, verdict.unjudged, verdict.weight, verdict.settled) == ((BOMBING,), (RIOT,), 0.5, False)


def test_undo_withdraws_only_what_it_undoes():
    edit, reject = trace(1, "edit", "unreviewed", RIOT), trace(2, "reject", "rejected", RIOT)
    assert verdict_of([edit, reject, trace(3, "undo", "unreviewed", RIOT, undoes=2)], {1: RIOT}).events == (RIOT,)
    assert verdict_of([edit, trace(2, "undo", "unreviewed", undoes=1)], SHOWN) is None


def test_a_second_analyst_has_the_last_word_and_adds_no_weight():
    verdict = verdict_of([trace(1, "accept", "accepted"), trace(2, "edit", "accepted", RIOT)], {1: RIOT})
    assert (verdict.events, verdict.weight) == ((RIOT,), 1)


def test_an_edit_keeps_its_weight_through_a_bulk_accept():
    traces = [trace(1, "edit", "unreviewed", RIOT), trace(2, "bulk_accept", "accepted", RIOT)]
    assert verdict_of(traces, {1: RIOT}).weight == 1


DEEDS = [
    ("accept", "accepted"),
    ("reject", "rejected"),
    ("ignore", "ignored"),
    ("edit", "unreviewed"),
    ("export", None),
]


@given(st.lists(st.tuples(st.sampled_from(DEEDS), st.integers(1, 2)), max_size=6), st.integers())
def test_order_of_arrival_and_repeats_change_nothing(deeds, seed):
    traces = [trace(number, *deed, of=of) for number, (deed, of) in enumerate(deeds, 1)]
    jumbled = random.Random(seed).sample(traces * 2, len(traces) * 2)
    assert verdict_of(jumbled, {1: BOMBING, 2: RIOT}) == verdict_of(traces, {1: BOMBING, 2: RIOT})
