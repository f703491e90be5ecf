import pytest
from hypothesis import given

from chainapp.events import STARTING_TYPES, Event, Taxonomy
from tests import strategies


@given(strategies.events)
def test_an_event_survives_json(event):
    assert Event.from_json(event.to_json()) == event


def test_unknown_is_written_as_null_and_zero_as_zero():
    data = Event("bombing", killed=0).to_json()
    assert data == {"type": "bombing", "date": None, "place": None, "participants": [], "killed": 0, "wounded": None}


def test_a_missing_key_stays_unlabelled():
    event = Event.from_json({"type": "fire", "killed": None})
    assert event.unlabelled == {"date", "place", "participants", "wounded"}
    assert event.to_json() == {"type": "fire", "killed": None}


@pytest.mark.parametrize(
    ("data", "named"),
    [
        ({"killed": -1}, "killed"),
        ({"date": {"start": "2024-03-05", "end": "2024-03-04"}}, "after its end"),
        ({"participants": [{"role": "bystander", "name": "x"}]}, "role"),
    ],
)
def test_a_bad_value_is_named(data, named):
    with pytest.raises(ValueError, match=named):
        Event.from_json({"type": "fire", **data})


def test_types_know_their_ancestors_and_descendants():
    assert STARTING_TYPES.lineage("bombing") == ("bombing", "attack")
    assert {"attack", "arson"} <= STARTING_TYPES.family("attack")
    assert Taxonomy({"a": "b", "b": "a"}).lineage("a") == ("a", "b")
