from benchmarks.desk_scoring import desk
from chainapp.events import Event

LABEL = Event.from_json({"type": "deal", "fields": {"price": 5, "jobs": None, "banks": ["Pell Capital", "Ostrey"]}})


def test_each_wrong_missed_or_false_value_and_each_false_event_is_one_edit():
    assert desk({"a": [LABEL]}, {"a": [LABEL.but(killed=3)]})["work_saved"] == 100
    assert desk({"a": [LABEL]}, {})["work_saved"] == 0
    assert desk({"a": [LABEL]}, {"a": [LABEL, Event("other")]})["work_saved"] == 75
    scores = desk({"a": [LABEL]}, {"a": [Event("deal", fields={"price": 5, "jobs": 9, "banks": ("Pell",)})]})
    assert scores == {"type": 100, "price": 100, "jobs": 0, "banks": 66.7, "work_saved": 50}
