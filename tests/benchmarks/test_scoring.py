import datetime

from hypothesis import given
from hypothesis import strategies as st

from benchmarks import corpora, scoring
from chainapp.events import ROLES, Answers, DateRange, Event, Participant, Place

DAY = datetime.date(1990, 2, 4)
LABEL = Event(
    "attack",
    DateRange(None, DAY),
    Place("Flores", ("Peten",), "GT"),
    (Participant("organization", "THE NORTHERN FRONT", aliases=("NF",)), Participant("target", "FARM")),
)
MESSAGES = (
    "TST1-MUC3-0001\n\n   FLORES, 4 FEB 90 (WIRE) -- [TEXT] THE NF HIT A FARM.\n\nTST1-MUC3-0002\n\n   NO NEWS.\n"
)
KEYS = """;;; a comment
0.  MESSAGE: ID                     TST1-MUC3-0001
1.  MESSAGE: TEMPLATE               1 (OPTIONAL)
2.  INCIDENT: DATE                  - 04 FEB 90
3.  INCIDENT: LOCATION              (GUATEMALA: PETEN (DEPARTMENT): FLORES (CITY)) / (GUATEMALA)
4.  INCIDENT: TYPE                  ATTACK / ARSON
10. PERP: ORGANIZATION ID           "THE NORTHERN FRONT" / "NF"
12. PHYS TGT: ID                    "FARM"
19. HUM TGT: DESCRIPTION            "MAYOR": "RUIZ"
                                    "PEASANTS"

0.  MESSAGE: ID                     TST1-MUC3-0002
1.  MESSAGE: TEMPLATE               *
"""


def test_a_template_is_scored_slot_by_slot():
    names = Participant("organization", "N.F."), Participant("victim", "Ruiz")
    said = Event("shooting", DateRange(DAY, DAY), Place("Petén", country="GT"), names)
    assert scoring.muc4({"a": [LABEL], "b": []}, {"a": [said], "b": [Event("arson"), Event("protest")]}) == {
        "precision": 50.0,
        "recall": 66.7,
        "template_f1": 57.1,
        "date": 0.0,  # an exact day claims more than "on or before"
        "place": 100.0,
        "document_f1": 66.7,
        "work_saved": 20.0,  # of five edits four are left: the date, the target, the victim and the arson
    }


PARTICIPANTS = st.lists(st.builds(Participant, st.sampled_from(ROLES), st.sampled_from(["x", "y"])), unique=True)
EVENTS = st.builds(Event, st.sampled_from(["attack", "arson"]), participants=PARTICIPANTS.map(tuple))


@given(st.lists(EVENTS, min_size=1, max_size=4))
def test_the_labels_in_any_order_save_all_of_the_work_and_silence_none(labels):
    assert scoring.muc4({"a": labels}, {"a": labels[::-1]})["work_saved"] == 100
    assert scoring.muc4({"a": labels}, {})["work_saved"] == 0


def test_shootings_skip_labels_of_zero():
    label = Event("shooting", place=Place("Tulsa"), participants=(Participant("perpetrator", "Don Ray"),), wounded=0)
    said = label.but(participants=(Participant("perpetrator", "Ray"),), killed=3, wounded=9)
    scores = scoring.shootings({"a": [label.but(killed=4)], "b": [label.but(wounded=9)]}, {"a": [said], "b": [said]})
    assert scores == {"shooter": 100, "killed": 0, "wounded": 100, "city": 100, "mean": 75}


def test_types_that_the_corpus_never_labels_are_not_errors():
    scores = scoring.types({"a": [Event("fire"), Event("riot")]}, {"a": [Event("fire"), Event("clash")]})
    assert scores == {"precision": 100, "recall": 50, "f1": 66.7}


def test_muc4_is_read_from_nists_own_files(tmp_path):
    (folder := tmp_path / "muc4" / "nist").mkdir(parents=True)
    (folder / "tst1-muc3").write_text(MESSAGES)
    (folder / "key-tst1.v7").write_text(KEYS)
    first, second = corpora.load(tmp_path, "muc4", "dev")
    assert (first.id, first.published, second.content, second.events) == (
        "TST1-MUC3-0001",
        "1990-02-04",
        "NO NEWS.",
        (),
    )
    assert first.events == (
        LABEL.but(
            participants=(*LABEL.participants, Participant("affected", "PEASANTS")),
            also=Answers(type=("arson",), place=(Place("Guatemala", (), "GT"),)),
            unlabelled=frozenset({"killed", "wounded"}),
        ),
    )
