import csv
import io
import json
from datetime import datetime

import openpyxl
import pytest
from django.core.management import call_command

from chainapp.events import Participant, Span
from chainapp.intake.rows import read_json_lines
from chainapp.models import Document, Reward
from chainapp.operations.teaching import teach
from chainapp.registry import actors
from chainapp.search.exports import tables
from chainapp.search.exports.formats import FORMATS
from chainapp.search.filters import EventFilter
from tests.archive import BOGOTA, QUETTA, by, days, document, event

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]


def exported(name, **wanted):
    return b"".join(FORMATS[name].write(EventFilter(**wanted)))


def table(name="csv"):
    return list(csv.DictReader(io.StringIO(exported(name).decode(), newline="")))


def lines(**wanted):
    return [json.loads(line) for line in exported("jsonl", **wanted).splitlines()]


def test_rows_keep_unknown_from_zero_and_say_what_is_reviewed():
    actors.learn("Shining Path", ["Sendero"])
    event(killed=0, status="accepted", participants=by("SENDERO", attribution="suspected"))
    event(status="proposed")
    event(status="rejected")
    cells = [(row["killed"], row["reviewed"], row["organization"]) for row in table()]
    assert cells == [("0", "true", "Shining Path (suspected)"), ("", "false", "")]


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "#REF!"])
def test_a_formula_stays_text(title):
    event(of=document(title=title), place=BOGOTA)
    [row] = table()
    assert (row["title"], row["lon"]) == (title if title == "#REF!" else f"'{title}", "-74.08")
    headings, cells = openpyxl.load_workbook(io.BytesIO(exported("xlsx"))).active.rows
    cell = cells[[heading.value for heading in headings].index("title")]
    assert (cell.value, cell.data_type) == (title, "s")


def test_a_workbook_takes_any_text_any_date_and_any_number_of_rows(monkeypatch):
    monkeypatch.setattr(tables, "ROWS_IN_A_SHEET", 1)
    event(of=document(title="a\x0bb\uffff"), date=days("2024-03-04"))
    event(date=days("1857-05-10"))
    sheets = openpyxl.load_workbook(io.BytesIO(exported("xlsx")))
    first, second = (dict(zip(*sheet.values, strict=True)) for sheet in sheets)
    assert (first["title"], first["date_end"], second["date_end"]) == ("a b ", datetime(2024, 3, 4), "1857-05-10")


def test_geojson_has_longitude_first_and_keeps_unlocated_events():
    assert json.loads(exported("geojson"))["features"] == []
    event(place=QUETTA)
    event()
    located, unlocated = json.loads(exported("geojson"))["features"]
    assert (located["geometry"]["coordinates"], located["properties"]["place_precision"]) == ([67.0, 30.18], "town")
    assert unlocated["geometry"] is None


def test_acled_columns():
    people = (Participant("perpetrator", "gunmen"), *by("BLA"), Participant("affected", "police"))
    event("shooting", place=QUETTA, date=days("2024-03-01", "2024-03-31"), participants=people, killed=2)
    expected = {
        "event_date": "2024-03-16",
        "time_precision": "3",
        "event_type": "attack",
        "sub_event_type": "shooting",
        "actor1": "BLA",
        "assoc_actor_1": "gunmen",
        "actor2": "police",
        "fatalities": "2",
        "reviewed": "false",
        "country": "Pakistan",
        "admin1": "Balochistan",
        "location": "Quetta",
        "geo_precision": "1",
    }
    assert expected.items() <= table("acled")[0].items()


@pytest.fixture
def reviewed_desk():
    blast = document("💥 Quetta:\r\na blast\u2028and a riot.", name="blast", review="done", published="2024-03-05")
    event(of=blast, status="accepted", place=QUETTA.but(span=Span(2, 8, "Quetta")), killed=0)
    event("riot", of=blast, status="accepted", date=days(None, "2024-03-05"), unlabelled=frozenset({"killed"}))
    event("fire", of=blast, status="rejected")
    event("fire", of=document("The manager was fired.", name="nothing", review="done"), status="rejected")
    event(of=document("Nobody has read this.", name="machine"))
    event(of=document("Passed over.", name="ignored", review="done"), status="ignored")
    document("Nor this, which has no event.", review="none")


def test_labelled_lines_teach_a_fresh_desk_the_same_events_and_no_guesses(reviewed_desk):
    before = lines()
    assert [(line["id"], line["reviewed"], len(line["events"])) for line in before] == [
        ("blast", True, 2),
        ("nothing", True, 0),
        ("machine", False, 1),
        ("ignored", False, 1),
    ]
    submissions = list(read_json_lines("export", exported("jsonl"), labelled=True))
    Document.objects.all().delete()
    teach(submissions, "wire")
    before[-1]["events"][0]["status"] = "unreviewed"  # that someone passed over it is no verdict
    for key in ("text", "reviewed", "events"):
        assert {line["id"]: line[key] for line in lines()} == {line["id"]: line[key] for line in before}
    assert set(Reward.objects.values_list("document__name", flat=True)) == {"blast", "nothing"}


def test_a_filter_does_not_turn_a_documents_other_events_into_false_ones(reviewed_desk):
    [line] = lines(type="riot")
    assert [one["type"] for one in line["events"]] == ["bombing", "riot"]


def test_the_command_takes_a_filter(reviewed_desk, capsysbinary, monkeypatch):
    monkeypatch.setattr("workers.command.DeskCommand.set_up", lambda command: None)
    call_command("export", "--format", "csv", "--search", "quetta", "--type", "attack", "--country", "Pakistan")
    assert [row["place"] for row in csv.DictReader(capsysbinary.readouterr().out.decode().splitlines())] == ["Quetta"]
