import json
from urllib.parse import parse_qs

import pytest

from chainapp.jobs.running import run_due
from chainapp.models import Document, Job
from tests.reports import WIRE, alert, grouped, report
from tests.servers import reply

pytestmark = pytest.mark.django_db


def results(server):
    found = [
        {
            "url": f"{server.url}/story",
            "title": "Hazarganji fruit market blast",
            "content": WIRE,
            "publishedDate": None,
        },
        {"url": f"{server.url}/cake", "title": "Fruit cake", "content": "Whisk the eggs and bake for an hour."},
    ]
    return reply(json.dumps({"query": "", "results": found}))


def test_nothing_is_asked_by_default():
    alert()
    grouped()
    assert not Job.objects.filter(kind="search_web").exists()


def test_a_likely_result_is_fetched_and_stored_and_starts_no_search_of_its_own(server, monkeypatch):
    monkeypatch.setenv("CHAINAPP_SEARXNG_URL", server.url)
    monkeypatch.setenv("CHAINAPP_PRIVATE_HOSTS", "127.0.0.1")
    server.answers = [results(server), reply(f"{WIRE} The whole page.", Content_Type="text/plain")]
    report("!!g :fr Blast at Hazarganji fruit market in Quetta")
    run_due("group", "search_web", "process")
    assert [request.path for request in server.requests] == ["/search", "/story"]
    query = parse_qs(server.requests[0].body.decode())
    assert query == {"q": ["fr blast hazarganji fruit market quetta"], "format": ["json"]}
    found = Document.objects.get(url=f"{server.url}/story")
    assert found.text.endswith("The whole page.")
    assert found.events.exists()


def test_a_result_on_a_private_address_is_not_fetched_and_its_snippet_is_kept(server, monkeypatch):
    monkeypatch.setenv("CHAINAPP_SEARXNG_URL", server.url)
    server.answers = [results(server)]
    alert()
    run_due("group", "search_web")
    assert len(server.requests) == 1
    assert Document.objects.get(url=f"{server.url}/story").text == WIRE


@pytest.mark.parametrize("answer", [reply(status=403), reply("<html>")])
def test_a_broken_server_leaves_a_job_with_the_cause_and_grouping_goes_on(server, monkeypatch, answer):
    monkeypatch.setenv("CHAINAPP_SEARXNG_URL", server.url)
    server.answers = [answer]
    record = alert()
    run_due("group", "search_web")
    assert "service" in Job.objects.get(kind="search_web").error
    assert record.report.incident_id
