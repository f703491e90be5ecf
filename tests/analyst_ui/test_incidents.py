import csv
import io
import json
import re
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from analyst_ui.access import ANALYST
from chainapp import review
from chainapp.incidents import decisions
from chainapp.incidents.overview import Overview
from chainapp.registry import actors
from chainapp.review.accounts import create_token
from tests.accessibility import serious_issues
from tests.archive import BOGOTA, by, days
from tests.conftest import signed_in
from tests.reports import alert, counted, grouped, incident, report, reprint, seat, sequel, wire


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
        ({"action": "set", "field": "killed", "typed": "lots"}, "is not a count"),
        ({"action": "set", "field": "killed", "typed": " "}, "Type a value"),
        ({"action": "set", "field": "victim", "typed": "x" * 201}, "at most 200"),
        ({"action": "merge"}, "changed since"),
        ({"action": "take", "field": "colour"}, "There is no field"),
    ],
)
def test_a_bad_decision_is_explained(analyst, first, form, cause):
    form = form | {"key": uuid4(), "report": seat(first).pk}
    assert cause in analyst.post(f"/incidents/{incident(first)}/decide", form, follow=True).text


@pytest.mark.parametrize(("typed", "cause"), [("999999", "There is no incident 999999"), ("x", "in digits")])
def test_a_bad_number_to_merge_with_is_explained(analyst, first, typed, cause):
    assert cause in analyst.get(f"/incidents/{incident(first)}/merge", {"with": typed}, follow=True).text


def rows(client, query=""):
    return list(csv.DictReader(io.StringIO(downloaded(client, f"csv?{query}"))))


@pytest.mark.pipeline
def test_a_reviewed_row_has_no_value_from_a_report_that_waits(transactional_db, analyst):
    first, middle, _ = alert(killed=None), wire(), sequel()
    grouped()
    review.accept(analyst.user, first.document, review.Seen(first.pk, 0))
    columns = "reviewed", "organization", "killed", "killed_high", "wounded", "waiting_reports"
    for query in "", "status=accepted", "status=unreviewed":
        (row,) = rows(analyst, query)
        assert [row[name] for name in columns] == ["true", "", "", "", "", "2"]
    assert rows(analyst, "actor=Zarin+Brigade") == []
    assert "2 reports waiting" in analyst.get("/events?status=unreviewed").text
    assert "Use Zarin Brigade for organization" in analyst.get(f"/incidents/{incident(first)}").text
    review.accept(analyst.user, middle.document, review.Seen(middle.pk, 0))
    assert [rows(analyst)[0][name] for name in columns] == ["true", "Zarin Brigade", "12", "12", "", "1"]


def test_a_report_that_awaits_approval_gives_an_approved_incident_nothing(viewer):
    alert(status="accepted"), wire(status="proposed")
    grouped()
    assert [(row["killed"], row["organization"]) for row in rows(viewer, "status=proposed")] == [("4", "")]
    assert rows(viewer, "status=unreviewed") == []


def test_a_total_says_when_it_may_count_an_occurrence_twice(analyst):
    def warned(query=""):
        pages = (analyst.get(f"/{page}?{query}").text for page in ("events", "map", "timeline"))
        return {"may count an occurrence twice" in text for text in pages}

    one, _ = wire(), wire(date=days("2024-03-05"))
    assert warned() == {True}  # neither is grouped yet
    grouped()
    assert (warned(), warned("until=2024-03-04")) == ({True}, {False})
    (match,) = Overview.of(incident(one)).suggestions
    decisions.dismiss(analyst.user, match.report.pk, match.other.pk)
    assert warned() == {False}


@pytest.mark.pipeline
def test_every_page_and_export_names_an_actor_as_the_register_does_now(viewer):
    headers = {"Authorization": f"Bearer {create_token(viewer.user, 'test')}"}

    def names():
        (line,) = map(json.loads, downloaded(viewer, "jsonl").splitlines())
        (listed,) = viewer.get("/api/events", headers=headers).json()["items"]
        return {
            rows(viewer)[0]["organization"],
            *re.findall(r'class="by"><bdi>(.*?)<', viewer.get("/events").text),
            *(event["participants"][0]["actor"] for event in (line["events"][0], listed["value"])),
            Overview.of(incident(record)).findings[-1].wording,
        }

    front, army = actors.add("Iron Front"), actors.add("Dawn Army")
    actors.merge(army, front)
    record = report("The Dawn Army bombed Quetta.", participants=by("Dawn Army", actor="Iron Front"))
    grouped()
    assert (names(), len(counted(actor="Iron Front"))) == ({"Iron Front"}, 1)
    actors.unmerge(army)
    assert (names(), counted(actor="Iron Front")) == ({"Dawn Army"}, [])
    actors.rename(army, "Morning Army")
    assert names() == {"Morning Army"}
    assert "Morning Army" in viewer.get(f"/documents/{record.document_id}").text


def test_two_aliases_of_one_actor_are_no_dispute(viewer):
    record, _ = wire(), alert(participants=by("Lashkar-e-Subh"))
    grouped()
    assert Overview.of(incident(record)).findings[-1].opposing
    actors.learn("Zarin Brigade", ["Lashkar-e-Subh"])
    (claim,) = Overview.of(incident(record)).findings[-1].claims
    assert (claim.wording, claim.sources) == ("Zarin Brigade", 2)


@pytest.mark.browser
@pytest.mark.pipeline
def test_a_merge_by_number_is_shown_first_and_a_value_can_be_typed(live_server, page, sign_in, first):
    other = report("Gunmen opened fire in Bogotá.", type="shooting", place=BOGOTA, date=days("2024-05-02"))
    grouped()
    sign_in(page, signed_in("ana", ANALYST).user)
    page.goto(f"{live_server.url}/events")
    expect(page.get_by_role("link", name=f"Incident {incident(other)}")).to_be_visible()
    page.get_by_role("link", name=f"Incident {incident(first)}").click()
    page.get_by_label("Merge with incident number").fill(f"#{incident(other)}")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("They disagree on: type, date, place")
    assert (len(counted()), serious_issues(page)) == (2, [])
    page.get_by_role("button", name="Merge anyway").click()
    page.get_by_label("Value", exact=True).fill("15 or so 20")
    page.keyboard.press("Enter")
    expect(page.get_by_text("is not a count")).to_be_visible()
    expect(page.get_by_label("Value", exact=True)).to_have_value("15 or so 20")
    page.get_by_label("Value", exact=True).fill("15")
    page.keyboard.press("Enter")
    expect(page.locator("#decisions")).to_contain_text("typed 15 for killed")
    assert counted() == [15]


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
