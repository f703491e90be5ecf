import json
from io import StringIO

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from chainapp.models import AnswerMark, Trace
from chainapp.review.accounts import create_token
from tests.accessibility import serious_issues
from tests.chainapp.ask.desk import LIMA, fill, report


@pytest.fixture
def records(db):
    return fill()


def test_a_count_links_to_its_filter_and_evidence(records, viewer):
    page = viewer.get("/ask", {"q": "How many bombings were there in Lima?"}).text
    assert 'href="/events?type=bombing&amp;place=Lima"' in page
    assert f"?event={records['embassy'].pk}" in page
    assert "Wrong" not in page


def test_the_empty_page_offers_questions_that_have_answers(records, viewer):
    examples = viewer.get("/ask").context["examples"]
    assert len(examples) == 6
    assert all(viewer.get("/ask", {"q": example}).context["answers"] for example in examples)


def test_words_stay_text_and_a_long_question_is_refused(db, analyst):
    report(
        "<b>Raiders</b> bombed a kiosk.", "bombing", "1990-01-01", LIMA, perpetrator="<b>Raiders</b>", target="kiosk"
    )
    page = analyst.get("/ask", {"q": "Who bombed the kiosk?"}).text
    assert "&lt;b&gt;Raiders" in page
    assert "<b>" not in page
    assert analyst.get("/ask", {"q": "who " * 200}).status_code == 422
    assert analyst.post("/ask/mark", {"question": "?", "answer": "x"}).status_code == 422


def test_an_accepted_suggestion_is_an_edit_and_a_stale_one_changes_nothing(records, analyst):
    pylon = records["pylon"]
    for group in ("Red Dawn", "Iron Front"):
        analyst.post(f"/ask/accept/{pylon.pk}", {"group": group, "revision": 0})
    pylon.refresh_from_db()
    assert [(one.name, one.attribution) for one in pylon.value.named("organization")] == [("Red Dawn", "suspected")]
    assert Trace.objects.get().action == "edit"


def test_the_api_and_the_command_give_the_same_reply(records, viewer):
    question, headers = (
        "Who killed the mayor of Pasto?",
        {"Authorization": f"Bearer {create_token(viewer.user, 'test')}"},
    )
    reply, printed, plain = viewer.get("/api/ask", {"q": question}, headers=headers).json(), StringIO(), StringIO()
    call_command("ask", "--json", question, stdout=printed)
    call_command("ask", "Which", "group", "bombed the pylon?", stdout=plain)
    assert reply["answers"][0]["answer"] == "Red Dawn"
    assert json.loads(printed.getvalue()) == reply
    assert "Inferred, and stated by no document: Red Dawn" in plain.getvalue()
    assert viewer.get("/api/ask", {"q": " "}, headers=headers).status_code == 422


@pytest.mark.browser
def test_asking_and_marking_in_a_browser(live_server, page, sign_in, analyst):
    fill()
    sign_in(page, analyst.user)
    page.goto(f"{live_server.url}/ask")
    page.get_by_label("Question").fill("Who bombed the pylon?")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Right").click()
    expect(page.get_by_role("button", name="Right")).to_have_attribute("aria-pressed", "true")
    assert AnswerMark.objects.values_list("answer", "is_right").get() == ("guerrillas", True)
    assert serious_issues(page) == []
