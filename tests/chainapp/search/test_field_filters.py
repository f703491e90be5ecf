import csv
import io
import json

import lxml.html
import openpyxl
import pytest
from django.core.management import call_command
from django.http import QueryDict

from chainapp.documents.hooks import events_changed
from chainapp.events import Field, Participant
from chainapp.registry import actors
from chainapp.review.codebook import add_fields, amend
from chainapp.review.renaming import rewrite_events
from chainapp.search.exports.formats import FORMATS
from chainapp.search.filters import EventFilter, FilterError
from chainapp.search.timeline import timeline
from tests.recalls import RECALL, adopted, change_field, recall, retire_field
from tests.reviewing import records, waiting

pytestmark = pytest.mark.pipeline


@pytest.fixture
def events(db):
    adopted()
    actors.learn("Office for Product Safety", ["OPS"])
    documents = {
        "kettle": recall(units=12500, hazard="Fire", sold_at=("Orbit Mart", "Nook"), voluntary=True, regulator="OPS"),
        "toy": recall(units=0, hazard="Choking", voluntary=False, channels=("Online", "By post"), notes="=By phone"),
        "soup": recall("food recall", units=None, notes=None),
        "fine": recall("fine", amount=-2.5, regulator="Office for Product Safety"),
    }
    named = {records(document)[0]: name for name, document in documents.items()}
    events_changed(list(named))
    return named


def found(events, query):
    wanted = EventFilter.from_params(QueryDict(query))
    assert EventFilter.from_params(QueryDict(wanted.query_string())) == wanted
    assert timeline(wanted).total == wanted.events().count()
    return " ".join(events[record] for record in wanted.events().order_by("pk"))


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("field.units=0", "toy"),
        ("field.units=>0", "kettle"),
        ("field.units=<=12,500", "kettle toy"),
        ("field.units=1..", "kettle"),
        ("field.units=0-100", "toy"),
        ("field.units=*", "kettle toy"),
        ("field.units=?", "soup"),
        ("field.amount=-2.5", "fine"),
        ("field.amount=-3..-2", "fine"),
        ("field.hazard=fire", "kettle"),
        ("field.hazard=Fire&field.hazard=Choking", "kettle toy"),
        ("field.hazard=Fire&field.voluntary=no", ""),
        ("field.voluntary=no", "toy"),
        ("field.channels=By post", "toy"),
        ("field.sold at=orbit mart", "kettle"),
        ("field.regulator=OPS", "kettle fine"),
        ("actor=OPS", "kettle fine"),
        ("actor=nook", "kettle"),
        ("field.notes=PHONE", "toy"),
        ("field.notes=null", ""),
        ("field.units=", "kettle toy soup fine"),
    ],
)
def test_a_field_of_any_kind_narrows_the_filter(events, query, names):
    assert found(events, query) == names


@pytest.mark.parametrize(
    "query", ["field.colour=red", "field.units=few", "field.units=9..1", "field.hazard=Flood", "field.voluntary=hm"]
)
def test_a_condition_that_cannot_be_read_is_shown_with_its_cause(events, viewer, query):
    with pytest.raises(FilterError) as refusal:
        EventFilter.from_params(QueryDict(query))
    response = viewer.get(f"/events?{query}")
    assert response.status_code == 422
    assert lxml.html.fromstring(response.text).xpath("//form//*[@role='alert']/text()") == [str(refusal.value)]


def test_built_in_fields_are_filtered_in_the_same_way(db):
    named = {
        records(waiting(RECALL.but(killed=9, participants=(Participant("weapon", "Knife"),))))[0]: "known",
        records(waiting(RECALL))[0]: "unknown",
    }
    events_changed(list(named))
    queries = ("field.killed=>5", "field.killed=?", "field.weapon=knife", "field.victim=knife")
    assert [found(named, query) for query in queries] == ["known", "unknown", "known", ""]


def test_choices_that_differ_only_in_a_sign_are_told_apart(events):
    add_fields([Field("grade", "choice", choices=("A+", "A-"))])
    named = {records(recall(grade=grade))[0]: grade for grade in ("A+", "A-")}
    events_changed(list(named))
    assert found(named, "field.grade=A-") == "A-"


def test_a_filter_follows_what_is_renamed_or_retired(events):
    def renamed(codebook):
        recalls, food, _ = codebook.types
        types = (recalls, food.but(name="food alert", formerly=("food recall",)))
        return codebook.but(types=types, fields=tuple(one for one in codebook.fields if one.name != "amount"))

    amend(renamed)
    change_field("hazard", name="risk", formerly=("hazard",), choices=("Blaze",), former_choices={"Fire": "Blaze"})
    expected = {"field.hazard=Fire": "kettle", "field.risk=Choking": "toy", "field.amount=<0&type=fine": "fine"}
    assert {query: found(events, query) for query in expected} == expected
    rewrite_events()
    expected["type=food recall"] = "soup"
    assert {query: found(events, query) for query in expected} == expected


def test_the_form_keeps_every_condition_and_completes_names(events, viewer):
    retire_field("units")
    page = viewer.get("/events?field.units=>1&field.hazard=Fire;Choking").text
    form = lxml.html.fromstring(page).find_class("filters")[0]
    assert {name: value for name, value in form.form_values() if value} == {
        "field.units": ">1",
        "field.hazard": "Fire; Choking",
    }
    assert "Orbit Mart" in viewer.get("/filters/suggest?field.Sold at=orb").text


def exported(name):
    return b"".join(FORMATS[name].write(EventFilter()))


def test_every_table_has_a_column_for_each_field_retired_or_not(events):
    add_fields([Field("source", "text"), Field("=sum", "number")])
    retire_field("hazard")
    kettle, toy, soup, _ = csv.DictReader(io.StringIO(exported("csv").decode()))
    assert list(kettle)[-3:] == ["field.source", "'=sum", "hazard"]
    assert (kettle["Sold at"], kettle["hazard"], kettle["source"]) == ("Orbit Mart; Nook", "Fire", "wire")
    assert (toy["units"], soup["units"], toy["voluntary"], toy["notes"]) == ("0", "", "false", "'=By phone")
    headings, first, *_ = openpyxl.load_workbook(io.BytesIO(exported("xlsx"))).active.rows
    assert {cell.data_type for cell in headings} == {"s"}
    assert {heading.value: cell.value for heading, cell in zip(headings, first, strict=True)}["units"] == 12500
    assert json.loads(exported("geojson"))["features"][3]["properties"]["amount"] == -2.5


def test_the_command_filters_by_field(events, capfd):
    call_command("export", "--field", "units=>=1", "--field", "hazard=Fire")
    assert [json.loads(line)["events"][0]["fields"]["units"] for line in capfd.readouterr().out.splitlines()] == [12500]
