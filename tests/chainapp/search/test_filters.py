from datetime import date

import pytest
from django.http import QueryDict

from chainapp.documents.hooks import events_changed
from chainapp.events import Place
from chainapp.nlp.places.lookup import label
from chainapp.registry import actors
from chainapp.search import links, paging
from chainapp.search.filters import EventFilter, FilterError
from chainapp.search.paging import page_of
from tests.archive import BOGOTA, COLOMBIA, QUETTA, by, days, document, event

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]


def found(query):
    return set(EventFilter.from_params(QueryDict(query)).events())


@pytest.mark.parametrize("few", [1, 2000], ids=["many matches", "few matches"])
def test_each_field_narrows(monkeypatch, few):
    monkeypatch.setattr(links, "FEW", few)
    blast = event(of=document("A blast.", source="dawn"), place=QUETTA, date=days("2024-03-04"), participants=by("BLA"))
    march = event("protest", place=BOGOTA, date=days("2024-02-01", "2024-02-29"), status="accepted")
    earlier = event("attack", date=days(None, "2023-12-31"))
    false = event(status="rejected")
    expected = {
        "": {blast, march, earlier},
        "status=all": {blast, march, earlier, false},
        "status=Rejected": {false},
        "q=blast": {blast},
        "q=-blast": {march, earlier},
        "type=attack": {blast, earlier},
        "type=Bombing": {blast},
        "since=2024": {blast, march},
        "until=2024-02": {march, earlier},
        "since=2024-02-10&until=2024/2/10": {march},
        "country=pk": {blast},
        "country=Colombia": {march},
        "country=Colombie": {march},
        "country=CO&country=Pakistan": {blast, march},
        "country=Colombia,+zw&country=": {march},
        "place=Quetta,+Balochistan,+Pakistan": {blast},
        "place=quetta,pk": {blast},
        "place=Balochistan+(area),+Pakistan": {blast},
        "place=Bogotá,+Colombia": {march},
        "place=Quetta,+Colombia": set(),
        "place=Quetta,+Sindh,+Pakistan": set(),
        "place=,": set(),
        "place=BOGOTA": {march},
        "place=balochistan": {blast},
        "actor=the+bla": {blast},
        "actor=Quetta": set(),
        "source=dawn": {blast},
        "source=dawn&type=protest": set(),
    }
    assert {query: found(query) for query in expected} == expected


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("type=party", "type"),
        ("since=01/02/2024", "since"),
        ("until=2024-02-30", "until"),
        ("until=2024-00", "until"),
        ("since=2024&until=2023", "until"),
        ("country=Atlantis", "country"),
        ("country=CO&country=Atlantis", "country"),
        ("type=riot&type=fire", "type"),
        ("since=2023&since=2024", "since"),
        ("mark=point,1,2", "mark"),
        ("status=done", "status"),
        ("q=" + "a" * 501, "q"),
    ],
)
def test_a_value_that_cannot_be_read_names_its_field(query, field):
    with pytest.raises(FilterError) as refusal:
        found(query)
    assert refusal.value.field == field


@pytest.mark.parametrize("few", [1, 2000], ids=["many matches", "few matches"])
def test_an_incident_is_found_through_a_report_that_is_not_counted(monkeypatch, few):
    monkeypatch.setattr(links, "FEW", few)
    counted, other, _ = event(), event(of=document("A blast.", source="dawn")), event()
    other.lead = counted.pk
    other.save()
    assert found("q=blast") == found("source=dawn") == {counted}
    assert counted not in found("q=-blast")


@pytest.mark.parametrize(
    "place",
    [
        Place("Gao", ("Gao",), "ML", 16.27, -0.04, "town"),
        Place("Gao", (), "ML", 16.8, 1.6, "province"),
        Place("Washington, D.C.", (), "US"),
        Place("Atlanta", ("Georgia",), "US"),
        Place("Kralendijk", (), "BQ"),
        COLOMBIA,
    ],
    ids=label,
)
def test_a_place_is_found_as_the_list_words_it(place):
    there, _ = event(place=place), event(place=QUETTA)
    assert set(EventFilter.from_params({"place": label(place)}).events()) == {there}


def test_a_filter_survives_its_url():
    wanted = EventFilter(q='"a & b" é', since=date(2024, 1, 1), until=date(2024, 1, 31), country="PK")
    assert EventFilter.from_params(QueryDict(wanted.query_string())) == wanted


def test_an_actor_is_found_under_every_alias_and_as_edited():
    first, second = event(participants=by("Sendero Luminoso")), event(participants=by("MRTA"))
    actors.learn("Shining Path", ["Sendero Luminoso"])
    assert found("actor=shining+path") == {first}
    second.value = second.value.but(participants=by("SHINING PATH"))
    second.save()
    events_changed([second])
    assert found("actor=sendero+luminoso") == {first, second}
    assert found("actor=MRTA") == set()


@pytest.mark.parametrize("size", [1, 2, 3, 4, 7, 8])
def test_pages_give_each_event_once_in_order(size):
    dates = [None, "2024-01-02", None, "2024-01-03", "2024-01-02", "2024-01-02", None]
    records = [event(date=day and days(day)) for day in dates]
    listed, after = [], ""
    while after is not None:
        page = page_of(EventFilter().events(), after, size)
        listed, after = listed + page.records, page.next
    assert listed == [records[index] for index in (3, 5, 4, 1, 6, 2, 0)]


@pytest.mark.parametrize("few", [3, 2000], ids=["many matches", "few matches"])
def test_a_count_is_right_up_to_its_cap(monkeypatch, few):
    monkeypatch.setattr(links, "FEW", few)
    monkeypatch.setattr(paging, "COUNT_UP_TO", 2)
    for name in ("riot", "riot", "riot", "fire"):
        event(name, of=document(f"A {name} today."))
    filters = [EventFilter(q="today"), EventFilter(q="today", type="fire"), EventFilter(q="fire", source="wire")]
    assert list(map(paging.count_events, filters)) == [3, 1, 1]
    assert list(map(paging.count_documents, filters)) == [3, 3, 1]
