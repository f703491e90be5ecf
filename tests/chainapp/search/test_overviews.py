import random
from datetime import date, timedelta
from itertools import cycle, pairwise
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.events import DateRange, Event, Place
from chainapp.models import Document, EventRecord
from chainapp.search import tally as tallying
from chainapp.search.filters import EventFilter
from chainapp.search.geography import CLOSEST_ZOOM, CountryCount, extent, marks
from chainapp.search.marks import SHADING, Box
from chainapp.search.name_index import index_mentions
from chainapp.search.timeline import _bars, timeline
from tests.archive import BALOCHISTAN, BOGOTA, COLOMBIA, QUETTA, days, document, event

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]
WORLD = Box(-90, -180, 90, 180)


def test_a_country_is_shaded_and_a_province_is_no_point():
    for place in (QUETTA, QUETTA, BALOCHISTAN, COLOMBIA, Place("A farm", country="CO"), Place("Nowhere"), None):
        event(place=place)
    wanted = EventFilter()
    whole = extent(wanted)
    assert (whole.countries, whole.unlocated) == ([CountryCount("PK", 3, 0), CountryCount("CO", 2, 2)], 2)
    drawn = {(mark.name, mark.events, mark.area) for mark in marks(wanted, WORLD, zoom=1)[0]}
    assert drawn == {("Quetta", 2, False), ("Balochistan", 1, True)}


def test_neighbours_share_a_mark_until_the_map_is_zoomed():
    for place in (QUETTA, QUETTA, QUETTA.but(name="Kuchlak", lat=30.35), BOGOTA):
        event(place=place)
    asia, wanted = Box(0, 40, 60, 100), EventFilter()
    assert [(mark.name, mark.events, mark.places) for mark in marks(wanted, asia, zoom=2)[0]] == [("Quetta", 3, 2)]
    assert len(marks(wanted, asia, zoom=10)[0]) == 2


def test_a_month_is_not_passed_off_as_a_day():
    for when in (days("2024-03-04"), days("2024-03-01", "2024-03-31"), days(None, "2024-03-04"), None):
        event(date=when)
    daily = timeline(EventFilter())
    assert (daily.unit, daily.undated) == ("day", 1)
    assert [(bar.first.day, bar.dated, bar.vague) for bar in daily.bars if bar.events] == [(4, 1, 1), (31, 0, 1)]
    monthly = timeline(EventFilter(since=date(2020, 1, 1)))
    assert (monthly.unit, monthly.bars[-1].dated, monthly.bars[-1].vague) == ("month", 2, 1)


def listed(wanted):
    return EventFilter.from_params(wanted.params()).events().count()


@pytest.mark.parametrize("seed", range(3))
def test_a_mark_lists_the_events_that_it_counts(seed):
    rng = random.Random(seed)
    for _ in range(60):
        lat, lon = (rng.choice([0, rng.uniform(0, 0.1)]) for _ in range(2))
        precision = rng.choice(["exact", "town", "near", "province", "country", None])
        event(place=QUETTA.but(lat=lat, lon=lon, precision=precision, country=rng.choice(["PK", "PK", "AF", None])))
    event(place=Place("A farm", country="PK"))
    closest, _ = marks(EventFilter(), WORLD, CLOSEST_ZOOM)
    single = [mark for mark in marks(EventFilter(), WORLD, CLOSEST_ZOOM - 1)[0] if mark.places == 1]
    assert [listed(EventFilter(mark=mark.mark, country=mark.country)) for mark in closest + single] == [
        one.events for one in closest + single
    ]
    assert listed(EventFilter(country="PK", mark=SHADING)) == extent(EventFilter(country="PK")).countries[0].unplaced


@pytest.mark.parametrize("span", [20, 400, 5000])
def test_a_bar_lists_the_events_that_it_counts(span):
    rng, first = random.Random(span), date(2010, 1, 1)
    for _ in range(25):
        end = first + timedelta(rng.randrange(span))
        event(date=DateRange(rng.choice([None, end, end - timedelta(rng.randrange(span))]), end))
    for wanted in (EventFilter(), EventFilter(since=first + timedelta(span // 4), until=first + timedelta(span // 2))):
        bars = [bar for bar in timeline(wanted).bars if bar.events]
        assert [listed(bar.of(wanted)) for bar in bars] == [bar.events for bar in bars]
        assert timeline(bars[0].of(wanted)).total == bars[0].events


@given(st.dates(), st.integers(0, 22))
def test_bars_cover_any_span_without_gaps(first, scale):
    last = date.fromordinal(min(first.toordinal() + 2**scale - 1, date.max.toordinal()))
    _, bars = _bars(first, last)
    assert bars[0].first <= first <= bars[0].last
    assert bars[-1].first <= last <= bars[-1].last
    assert all((after.first - before.last).days == 1 for before, after in pairwise(bars))
    assert len(bars) <= 122


def test_a_large_count_is_a_labelled_estimate_unless_an_exact_one_is_asked_for(monkeypatch):
    monkeypatch.setattr(tallying, "SAMPLE", 300)
    random.seed(0)
    report = document()
    types = ["riot"] * 750 + ["fire"] * 250
    EventRecord.objects.bulk_create(EventRecord.of(Event(name), document=report) for name in types)
    estimate, exact = (tallying.tally(EventFilter(), "type", exact=exact) for exact in (False, True))
    assert (estimate.estimated, exact.estimated) == (True, False)
    assert exact.counts == {("riot",): 750, ("fire",): 250}
    assert estimate.counts == pytest.approx(exact.counts, rel=0.2)


@pytest.mark.parametrize(("matching", "estimated"), [(0, False), (100, False), (250, True), (900, True)])
def test_a_large_archive_is_tested_only_until_the_sample_is_large_enough(monkeypatch, matching, estimated):
    monkeypatch.setattr(tallying, "LEAST_SAMPLE", 100)
    random.seed(0)
    report = document()
    types = ["riot"] * matching + ["fire"] * (1000 - matching)
    *_, last = EventRecord.objects.bulk_create(EventRecord.of(Event(name), document=report) for name in types)
    monkeypatch.setattr(tallying, "TESTED", last.pk / 5)
    found = tallying.tally(EventFilter(type="riot"), "type")
    assert found.estimated == estimated
    assert found.total == (pytest.approx(matching, rel=0.25) if estimated else matching)


@pytest.mark.parametrize("most_drawn", [5000, 1], ids=["by link", "by lot"])
def test_an_incident_is_no_likelier_to_be_drawn_for_having_many_reports(monkeypatch, most_drawn):
    monkeypatch.setattr(tallying, "MAX_DRAWN", most_drawn)
    monkeypatch.setattr(tallying, "LEAST_SAMPLE", 100)
    monkeypatch.setattr(tallying, "TESTED", 0)
    monkeypatch.setattr(tallying, "BROAD", 0)
    random.seed(0)

    def stored(count, name, leads=(None,)):
        rows = (Document(text=f"a {name}", source="wire", fingerprint=uuid4().hex) for _ in range(count))
        value, of = Event(name, place=QUETTA), zip(Document.objects.bulk_create(rows), cycle(leads))
        records = EventRecord.objects.bulk_create(EventRecord.of(value, document=row, lead=lead) for row, lead in of)
        index_mentions(records)
        return [record.pk for record in records]

    stored(200, "fire")
    stored(600, "riot", leads=stored(200, "riot"))
    for wanted in (EventFilter(source="wire"), EventFilter(q="fire OR riot"), EventFilter(place="Quetta", q="a")):
        found = tallying.tally(wanted, "type")
        assert found.estimated
        assert found.counts == pytest.approx({("fire",): 200, ("riot",): 200}, rel=0.3)
    monkeypatch.setattr(tallying, "LEAST_SAMPLE", 400)
    assert tallying.tally(EventFilter(q="riot"), "type").counts == {("riot",): 200}
