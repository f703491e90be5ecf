import csv
import io
import json
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from analyst_ui.access import ANALYST
from chainapp.review.accounts import create_token
from tests.accessibility import serious_issues
from tests.archive import days
from tests.conftest import signed_in
from tests.reports import alert, grouped, incident, report, reprint, seat, sequel, wire


@pytest.fixture
def first(db):
    records = alert(), wire(), reprint(), sequel()
    grouped()
    return records[0]


def downloaded(client, name):
    return b"".join(client.get(f"/export/{name}").streaming_content).decode("utf-8-sig")


def test_overviews_and_tables_count_an_incident_once_and_labels_stay_per_document(viewer, first):
    assert "1 event," in viewer.get("/events").text
    assert viewer.get("/map").context["overview"].total == viewer.get("/timeline").context["overview"].total == 1
    (row,) = csv.DictReader(io.StringIO(downloaded(viewer, "csv")))
    wanted = {"killed_low": 4, "killed": 16, "killed_high": 16, "reports": 4, "sources": 3, "incident": incident(first)}
    assert {name: int(row[name]) for name in wanted} == wanted
    lines = map(json.loads, downloaded(viewer, "jsonl").splitlines())
    assert [event["killed"] for line in lines for event in line["events"]] == [4, 12, 12, 16]


def test_the_api_leads_from_the_counted_event_to_its_reports(viewer, first):
    headers = {"Authorization": f"Bearer {create_token(viewer.user, 'test')}"}
    (event,) = viewer.get("/api/events", headers=headers).json()["items"]
    assert (event["value"]["killed"], event["reconciled"]["killed"]) == (4, 16)
    found = viewer.get(f"/api/incidents/{event['incident']}", headers=headers).json()
    assert (found["killed"], len(found["reports"])) == ({"low": 4, "best": 16, "high": 16}, 4)


def test_an_event_has_a_page_before_any_worker_has_come_to_it_and_its_text_stays_text(viewer):
    record = report("<script>alert(1)</script> killed 3", killed=3)
    page = viewer.get(f"/events/{record.pk}/incident", follow=True).text
    assert "&lt;script&gt;alert(1)&lt;/script&gt; killed <mark>3</mark>" in page
    assert "Split off" not in page


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"action": "merge", "incident": "999999"}, "There is no incident 999999"),
        ({"action": "merge", "incident": "x"}, "in digits"),
        ({"action": "merge"}, "changed since"),
        ({"action": "take", "field": "colour"}, "There is no field"),
    ],
)
def test_a_bad_decision_is_explained(analyst, first, form, cause):
    form = form | {"key": uuid4(), "report": seat(first).pk}
    assert cause in analyst.post(f"/incidents/{incident(first)}/decide", form, follow=True).text


@pytest.mark.browser
def test_an_analyst_merges_sets_a_value_splits_and_undoes(live_server, page, sign_in, first):
    wire(date=days("2024-03-05"))
    grouped()
    sign_in(page, signed_in("ana", ANALYST).user)
    page.goto(f"{live_server.url}/incidents/doubtful")
    assert serious_issues(page) == []
    page.goto(f"{live_server.url}/events/{first.pk}/incident")
    reports = page.locator("#reports").get_by_role("button", name="Split off")
    before = reports.count()
    page.locator("#suggestions").get_by_role("button", name="Merge").first.click()
    expect(reports).to_have_count(before + 1)
    page.get_by_role("button", name="Use 4 for killed").click()
    expect(page.locator("#toll-killed .best dd")).to_have_text("4")
    expect(page.locator("#field-killed")).to_contain_text("New evidence")
    assert serious_issues(page) == []
    reports.last.click()
    expect(reports).to_have_count(before)
    page.get_by_role("button", name="Undo").first.click()
    expect(reports).to_have_count(before + 1)
