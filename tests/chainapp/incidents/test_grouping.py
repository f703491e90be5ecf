import random
import threading
from dataclasses import replace
from itertools import permutations

import pytest
from django.db import connection

from chainapp import review
from chainapp.documents.storing import store
from chainapp.events import Participant, Submission
from chainapp.incidents.grouping import group
from chainapp.incidents.matching import Matcher
from chainapp.incidents.overview import Overview
from chainapp.incidents.suggestions import open_suggestions
from chainapp.jobs.kinds import KINDS
from chainapp.jobs.running import run_due
from chainapp.models import Decision, Document, EventRecord, Incident, Match, Report
from chainapp.search import ranking
from tests.archive import days, document
from tests.reports import KARACHI, WIRE, alert, counted, grouped, incident, report, reprint, sequel, wire

pytestmark = [pytest.mark.pipeline, pytest.mark.usefixtures("user")]


def read(*reports):
    """Take in reports, each as its time and text, as the desk does."""
    store([Submission(text, text, published=time) for time, text in reports], "news.jsonl")
    run_due("process")
    grouped()


@pytest.mark.parametrize("order", list(permutations([alert, wire, sequel])))
def test_reports_make_one_incident_under_the_first_id_whatever_their_order(order):
    first, *later = order
    earliest = first()
    grouped()
    number = incident(earliest)
    for arrive in later:
        record = arrive()
        grouped()
        assert incident(record) == incident(earliest) == number
    assert counted() == [16]
    assert Overview.of(number).tolls["killed"] == {"low": 4, "best": 16, "high": 16}


def test_a_revised_toll_joins_though_it_shares_only_the_type_the_town_and_the_day():
    report("A bomb killed 3 people in Quetta on Monday.", "2024-03-04", killed=3)
    report("The toll from Monday's bombing in Quetta rose to 7, hospital officials said.", "2024-03-05", killed=7)
    grouped()
    assert counted() == [7]


STORY = "A car bomb exploded at a crowded market{}, killing 12 people and wounding 30, police said."


@pytest.mark.parametrize("batch", [7, 256])
@pytest.mark.parametrize(("setting", "published"), [(" in Quetta on Monday", "2024-03-05"), ("", "")])
def test_any_number_of_copies_is_one_incident_from_one_source(monkeypatch, batch, setting, published):
    monkeypatch.setattr(ranking, "COMMON", 25)  # so that a few copies are too many for the index of words
    monkeypatch.setitem(KINDS, "group", replace(KINDS["group"], batch=batch))
    outlets = "Zorvan Herald", "Plimsk Post", "Daily Outlet"
    texts = (f"{STORY.format(setting)} Published by the {outlets[n % 3]} {n}." for n in range(60))
    read(*((published, text) for text in texts))
    assert [(one["reports"], one["sources"]) for one in counted("combined")] == [(60, 1)]
    assert not open_suggestions().exists()


QUAKE = [
    ("2024-05-06T03:00", "Strong earthquake jolts northern Peru"),
    ("2024-05-06T06:00", "A magnitude 7.0 earthquake struck near Cajamarca, Peru, on Monday, killing 9 people."),
    ("2024-05-06T11:00", "More than 20 people died when a quake flattened adobe homes in Peru's northern Andes."),
    ("2024-05-06T15:00", "Un sismo de magnitud 7,0 dejó al menos 24 muertos este lunes en el norte de Perú."),
    ("2024-05-06T20:00", "An earthquake killed 26 people and cracked the cathedral in Chiclayo on Monday."),
    ("2024-05-07T08:00", "Rescuers reached Chota on Tuesday as the death toll from the earthquake in Peru rose to 41."),
    ("2024-05-09T08:00", "Peru buried its dead on Thursday. The earthquake killed 52 people and injured 300."),
]


@pytest.mark.parametrize("seed", range(3))
def test_reports_of_an_earthquake_from_many_towns_and_days_are_one_incident(seed):
    others = [
        ("2024-05-07T09:00", "Floods killed 11 people in Piura, Peru, on Tuesday after heavy rain."),
        ("2024-05-07T10:00", "A magnitude 6.1 earthquake struck Herat, Afghanistan, on Tuesday, killing 30 people."),
    ]
    for one in random.Random(seed).sample([*QUAKE, *others], len(QUAKE) + len(others)):
        read(one)
    assert counted() == [11, 30, 52]


@pytest.mark.parametrize(
    "texts",
    [
        [
            f"On 4 March, troops shelled the village of {name} in Idlib with artillery."
            for name in ("Fleifel", "Sfuhen")
        ],
        [
            f"Typhoon {name} has killed {dead} people in the Philippines."
            for name, dead in (("Kalma", 9), ("Oduya", 14))
        ],
    ],
)
def test_reports_to_one_pattern_that_differ_in_a_name_stay_apart(texts):
    read(*(("2024-03-05", text) for text in texts))
    assert len(counted()) == 2


def test_weights_that_a_desk_learned_for_other_features_are_not_used():
    assert Matcher.from_bytes(b'{"format": 1, "weights": {"any": 9}}') == Matcher()


def test_copies_of_a_story_are_one_source():
    records = alert(), wire(), reprint()
    grouped()
    overview = Overview.of(incident(records[0]))
    assert (len(overview.records), overview.sources, len(overview.copies)) == (3, 2, 1)


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (WIRE.replace("Quetta", "Karachi"), {"place": KARACHI}),
        (WIRE, {"date": days("2024-03-11")}),
        (WIRE, {"date": days("2024-03-05")}),
        (WIRE, {"type": "arrest"}),
        ("A bomb wrecked a police van on the airport road in Quetta on Monday and killed 2 constables.", {"killed": 2}),
    ],
)
def test_another_occurrence_stays_apart_however_alike_the_words(text, change):
    wire()
    report(text, **{"killed": 12} | change)
    grouped()
    assert len(counted()) == 2


@pytest.mark.parametrize("at_once", [True, False])
def test_an_alert_that_fits_two_articles_is_suggested_and_joins_neither(at_once):
    def blast(target, detail):
        text = f"A bomb exploded in Quetta on Monday and wrecked a {target}. {detail}"
        return report(text, participants=(Participant("target", target),))

    vague = report("Bomb exploded in Quetta")
    for target, detail in ("mosque", "Worshippers fled the hall."), ("pylon", "Engineers cut the power line."):
        blast(target, detail)
        if not at_once:
            grouped()
    grouped()
    assert len(counted()) == 3
    assert len(Overview.of(incident(vague)).suggestions) == 2


def test_two_events_of_one_document_are_never_merged():
    twice = document(WIRE)
    wire(of=twice), wire(of=twice), alert()
    grouped()
    assert len({incident(record) for record in twice.events.all()}) == 2


def test_words_sources_and_names_find_an_incident_through_any_report():
    alert(), wire(), sequel()
    grouped()
    for wanted in {"q": "lorries"}, {"q": "hospital"}, {"source": "dawn"}, {"actor": "Zarin Brigade"}, {"q": "fruit"}:
        assert counted(**wanted) == [16], wanted
    assert counted(q="-hospital") == []


def test_a_rejected_report_says_nothing_until_that_is_undone(user):
    alert(), wire()
    last = sequel()
    grouped()
    trace = review.reject(user, last.document, review.Seen(last.pk, 0))
    assert (counted(), counted(status="rejected")) == ([12], [16])
    review.undo(user, trace)
    assert counted(status="all") == [16]


@pytest.mark.parametrize("gone", range(3))
def test_a_deleted_document_leaves_nothing_behind(gone):
    records = [alert(), wire(), sequel()]
    grouped()
    number, deleted = incident(records[0]), records.pop(gone)
    Document.objects.filter(pk=deleted.document_id).delete()
    assert counted() == [max(record.killed for record in records)]
    assert {incident(record) for record in records} == {number}
    assert Report.objects.count() == 2
    assert bool(counted(actor="Zarin Brigade")) == (gone != 1)
    Document.objects.all().delete()
    grouped()
    assert not any(model.objects.exists() for model in (Incident, Report, Match, Decision))


def test_an_incident_keeps_its_id_when_its_document_is_read_again_or_edited():
    old = wire()
    grouped()
    number, source = incident(old), old.document
    old.delete()
    grouped()
    again = wire(of=source, type="attack")
    grouped()
    assert incident(again) == number
    newer = wire()
    again.delete()
    Document.objects.filter(pk=source.pk).update(replaced_by=newer.document)
    grouped()
    assert incident(newer) == number


def test_workers_that_race_make_one_incident():
    keys = [str(record.document_id) for record in (alert(), wire(), reprint(), sequel())]
    failures = []

    def work(some):
        try:
            group(some)
        except Exception as error:
            failures.append(error)
        connection.close()

    threads = [threading.Thread(target=work, args=[some]) for some in (keys, keys[::-1], keys[:2], keys[2:])]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not failures
    assert counted() == [16]
    assert Report.objects.count() == EventRecord.objects.count() == 4


def test_each_event_of_a_long_chronicle_finds_its_twin_in_a_copy():
    text = " ".join(f"On {day} March a bomb wrecked the Hazarganji market in Quetta." for day in range(1, 29, 2))
    for chronicle in document(text), document(f"{text} Reprinted."):
        for day in range(1, 29, 2):
            report(text, of=chronicle, date=days(f"2024-03-{day:02}"))
    grouped()
    assert len(counted()) == 14
