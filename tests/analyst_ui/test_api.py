import re
import uuid
from dataclasses import replace

import pytest
from django.test import Client

from analyst_ui.api import access
from analyst_ui.api.root import description
from chainapp.events import Place
from chainapp.models import ApiToken, Document, Trace
from chainapp.review.accounts import create_token
from tests.archive import days, document, event

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]


def client_with(token):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def api(analyst):
    return client_with(create_token(analyst.user, "test"))


def post(api, path, body):
    return api.post(f"/api/{path}", body, content_type="application/json")


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(analyst, viewer):
    secret = re.search(r"chainapp_[\w-]+", analyst.post("/account/tokens", {"name": "script"}).text)[0]
    assert secret not in analyst.get("/account/").text + str(ApiToken.objects.values().get())
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke"
    assert viewer.post(revoke).status_code == 404
    assert "/api/events" in client_with(secret).get("/api/openapi.json").json()["paths"]
    analyst.post(revoke)
    assert client_with(secret).get("/api/events").status_code == 401


def test_a_document_is_queued_once_and_read_back(api):
    body = {"text": "Rain\0 fell in Lima.", "id": "r1", "published": "2024-03-05"}
    first, again = post(api, "documents", body), post(api, "documents", body)
    assert (first.status_code, again.status_code, first.json()["status"]) == (201, 200, "queued")
    stored = api.get(f"/api/documents/{again.json()['id']}").json()
    assert (stored["name"], stored["text"], stored["events"]) == ("r1", "Rain\ufffd fell in Lima.", [])
    assert "queued" in description()["components"]["schemas"]["StoredDocument"]["properties"]["status"]["enum"]
    assert [item["name"] for item in api.get("/api/documents?q=lima").json()["items"]] == ["r1"]


def test_events_are_filtered_and_paged(api):
    records = [event(date=days(f"2024-03-0{day}")) for day in (3, 2, 1)]
    event("riot")
    first = api.get("/api/events?type=attack&limit=2").json()
    last = api.get(f"/api/events?type=attack&limit=2&after={first['next']}").json()
    assert [item["id"] for item in first["items"] + last["items"]] == [record.pk for record in records]
    assert last["next"] is None


def test_feedback_edits_accepts_conflicts_and_is_undone(api):
    record = event()
    edit = {"action": "edit", "event": record.pk, "revision": 0, "key": str(uuid.uuid4())}
    edit["value"] = record.data | {"killed": 3}
    assert post(api, "feedback", edit).json() == post(api, "feedback", edit).json()
    accept = {"action": "accept", "event": record.pk}
    assert post(api, "feedback", accept | {"revision": 0}).status_code == 409
    accepted = post(api, "feedback", accept | {"revision": 1}).json()
    assert accepted["changes"] == [{"event": record.pk, "status": "accepted", "revision": 2}]
    post(api, "feedback", {"action": "undo", "feedback": accepted["id"]})
    stored = api.get(f"/api/events/{record.pk}").json()
    assert (stored["reviewed"], stored["value"]["killed"]) == (False, 3)
    assert [item["action"] for item in api.get("/api/feedback").json()["items"]] == ["undo", "accept", "edit"]


def test_feedback_on_a_whole_document(api):
    missed, empty = document(), document()
    post(api, "feedback", {"action": "add", "document": missed.pk, "value": {"type": "riot"}})
    post(api, "feedback", {"action": "nothing_here", "document": empty.pk})
    assert missed.events.get().status == "accepted"
    assert Document.objects.filter(review="done").count() == 2


def test_a_place_that_is_only_named_is_located_unless_the_event_already_had_it(api):
    missed, value = document(), {"type": "riot", "place": {"name": "Tripoli, Lebanon"}}
    post(api, "feedback", {"action": "add", "document": missed.pk, "value": value})
    place = missed.events.get().value.place
    assert (place.name, place.country, round(place.lat)) == ("Tripoli", "LB", 34)

    record = event(place=Place("Quetta"))
    edit = {"action": "edit", "event": record.pk}
    post(api, "feedback", edit | {"revision": 0, "value": record.data | {"killed": 3}})
    assert api.get(f"/api/events/{record.pk}").json()["value"]["place"]["lat"] is None
    post(api, "feedback", edit | {"revision": 1, "value": value})
    assert api.get(f"/api/events/{record.pk}").json()["value"]["place"]["country"] == "LB"


def test_bad_requests_are_told_why_and_store_nothing(api):
    add = {"action": "add", "document": document().pk}
    refusals = [
        (api.get("/api/events?since=soon"), 422, "not a date"),
        (api.get("/api/events?after=x"), 422, "first page"),
        (api.get("/api/events?limit=501"), 422, "limit"),
        (api.get("/api/events?typ=riot"), 422, "no parameter “typ”. Choose from: after, limit, q, source, type"),
        (api.get("/api/documents?type=riot"), 422, "no parameter"),
        (api.get("/api/event"), 404, "/api/docs"),
        (api.delete("/api/events"), 405, "GET"),
        (Client().get("/api/events"), 401, "Bearer"),
        (post(api, "feedback", {"action": "accept", "event": 7, "revision": 0}), 404, "Event"),
        (post(api, "documents", {"text": " "}), 422, "no text"),
        (post(api, "documents", '{"text": "\\ud800"}'), 400, "parse"),
        (post(api, "documents", "[" * 100_000), 400, "parse"),
        (post(api, "documents", {"text": "x" * 30_000_000}), 413, "at most"),
        (post(api, "feedback", add | {"value": {"type": "riot", "killed": -1}}), 422, "killed"),
        (post(api, "feedback", add | {"value": {"type": "party"}}), 422, "bombing"),
    ]
    for response, status, words in refusals:
        assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text
    assert (Document.objects.count(), Trace.objects.count()) == (1, 0)


def test_requests_are_rate_limited(api, monkeypatch):
    monkeypatch.setattr(access, "REQUESTS", replace(access.REQUESTS, most=2))
    *allowed, refused = (api.get("/api/events") for _ in range(3))
    assert [response.status_code for response in allowed] == [200, 200]
    assert (refused.status_code, 0 < int(refused["Retry-After"]) <= 60) == (429, True)
