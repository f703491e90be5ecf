import codecs

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from chainapp.models import Trace
from chainapp.registry import actors
from chainapp.review.accounts import create_token
from tests.archive import BOGOTA, QUETTA, by, days, document, event

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]
PAGES = ["/events", "/search", "/map", "/timeline"]


def queries(client, url):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 200
    return len(captured)


def test_queries_do_not_grow_with_rows(analyst):
    def add(number):
        actors.learn(f"Group {number}", [f"Alias {number}"])
        event(place=QUETTA.but(lat=number), date=days(f"2024-03-0{number}"), participants=by(f"Group {number}"))

    urls = [f"{page}?q=report&type=attack" for page in PAGES]
    urls += ["/actors/", "/map/marks?zoom=5&south=0&north=80&west=0&east=90"]
    add(1)
    analyst.get(urls[0])
    few = [queries(analyst, url) for url in urls]
    for number in range(2, 8):
        add(number)
    analyst.get(urls[0])
    assert [queries(analyst, url) for url in urls] == few


@pytest.mark.parametrize("page", PAGES)
def test_empty_pages_say_what_to_do_and_a_bad_filter_keeps_what_was_typed(analyst, page):
    assert "once documents have been added" in analyst.get(page).text
    assert "Clear the filter" in analyst.get(page, {"q": "nothing\0"}).text
    refused = analyst.get(page, {"q": "kept", "since": "last week"})
    assert refused.status_code == 422
    assert all(words in refused.text for words in ('value="kept"', 'value="last week"', "is not a date"))


def test_a_saved_filter_is_its_owners(analyst, viewer):
    saved = analyst.post("/filters/save", {"name": "Mine", "query": "country=Peru&after=_9", "tab": "map"})
    assert saved.url == "/map?country=PE"
    assert 'href="?country=PE"' in analyst.get("/events").text
    assert "Mine" not in viewer.get("/events").text
    forget = f"/filters/{analyst.user.saved_filters.get().pk}/forget"
    assert (viewer.post(forget).status_code, analyst.post(forget).status_code) == (404, 302)
    assert not analyst.user.saved_filters.exists()


def test_fields_are_completed(viewer):
    event(of=document(source="dawn.example"), place=QUETTA, participants=by("Baloch Army"))
    expected = {"country": "Pakistan", "place": "Balochistan", "actor": "baloch army", "source": "dawn.example"}
    for field, option in expected.items():
        assert f'value="{option}"' in viewer.get(f"/filters/suggest/{field}", {field: option[:3]}).text


def test_an_analysts_export_traces_only_what_the_list_showed_and_only_once(analyst, viewer):
    for _ in range(52):
        event()
    viewer.post("/export/csv")
    analyst.get("/export/csv")
    assert not Trace.objects.exists()
    analyst.post("/export/csv")
    download = analyst.post("/export/csv")
    assert Trace.objects.filter(action="export").count() == 50
    content = download.getvalue()
    assert (content.startswith(codecs.BOM_UTF8), content.count(b"\n")) == (True, 53)


def test_the_register_suggests_groups_and_explains_a_refusal(analyst):
    event(participants=by("ELN"))
    assert 'name="name" value="ELN"' in analyst.get("/actors/").text
    page = analyst.post("/actors/add", {"name": "ELN"}).url
    assert 'name="name" value="ELN"' not in analyst.get("/actors/").text
    refused = analyst.post(f"{page}/change", {"merge": "Nobody"})
    assert (refused.status_code, 'value="Nobody"' in refused.text, "has no actor" in refused.text) == (422, True, True)
    analyst.post(f"{page}/remove")
    assert actors.find("ELN") is None


def test_an_export_of_a_filter_that_was_not_listed_approves_nothing(analyst):
    event(place=QUETTA)
    assert analyst.post("/export/csv?country=PK", {"listed": "country=CO"}).getvalue().count(b"\n") == 2
    assert not Trace.objects.exists()
    refused = analyst.post("/export/csv?since=soon")
    assert (refused.status_code, "is not a date" in refused.text, 'action="/events"' in refused.text) == (
        422,
        True,
        True,
    )


def test_the_api_takes_several_countries(viewer):
    for place in (QUETTA, BOGOTA, None):
        event(place=place)
    headers = {"Authorization": f"Bearer {create_token(viewer.user, 'test')}"}
    assert len(viewer.get("/api/events?country=CO&country=PK", headers=headers).json()["items"]) == 2
    assert viewer.get("/api/events?type=riot&type=fire", headers=headers).status_code == 422
