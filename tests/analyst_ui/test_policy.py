"""The policy pages, on a desk of toy services where "reader" is right and the expert's "gazetteer" is not."""

import json
import re

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils.html import strip_tags

from chainapp.chain.policy.learned import NOVEL_STATE
from chainapp.chain.xml import from_xml
from chainapp.extraction.trained.neural import pretrained
from chainapp.feedback.setup import Setup, change_setup, current_setup
from chainapp.jobs.running import run_due
from chainapp.models import Document, Version
from chainapp.operations.teaching import teach
from chainapp.registry.versions import frozen_names, offer
from learning.promotion import compare
from tests import toys
from tests.accessibility import serious_issues
from tests.chainapp.dashboard.test_changes import tried
from tests.chainapp.feedback.conftest import desk  # noqa: F401
from tests.toys import report

pytestmark = [pytest.mark.pipeline, pytest.mark.usefixtures("desk")]
TABS = ["policy", "policy_chains", "policy_values", "policy_versions", "policy_preferences"]


@pytest.fixture
def learned(desk):  # noqa: F811
    """Six corrections, and then a document that the new policy has run."""
    corrected = [desk.correct(report(number)) for number in range(6)]
    run_due()
    return corrected[0], desk.receive(report(50))


def words(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text.replace("<", " <")).split())


def read(client, name, *args):
    return words(client.get(reverse(name, args=args)))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("policy", "No reviews to measure yet"),
        ("policy_chains", "No document has been through a chain yet"),
        ("policy_values", "The expert chain is in charge"),
        ("policy_versions", "0 The expert chain Live"),
    ],
)
def test_an_empty_desk_says_what_is_to_come(admin, name, said):
    assert said in read(admin, name)


def test_progress_shows_the_version_the_means_and_the_feedback(admin, learned):
    page = read(admin, "policy")
    assert "Live policy Version 1" in page
    assert "Corrections per document, lately 3.00 expert chain: 3.00" in page
    assert "Accept 6 50% Edit 6 50%" in page


def test_progress_says_what_was_corrected_and_which_chain_is_now_taken(admin, learned):
    page = read(admin, "policy")
    assert "Analysts made 3.00 corrections per document in their latest 6 reviews." in page
    assert re.search(r"by field .* Missed events 2.00 lately .* False events 1.00 lately", page)
    assert re.search(r"English: [\w.= ]*reader 100% of recent reviews", page)
    assert re.search(r"Live English: [\w.= ]*reader 100%", read(admin, "policy_versions"))


def test_a_desk_that_was_only_taught_has_an_estimate_and_no_history(admin, tmp_path, capsys, monkeypatch):
    rows = [{"id": one.id, "text": one.content, "events": [one.events[0].to_json()]} for one in map(report, range(8))]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    monkeypatch.setattr(pretrained, "has_extra", lambda: False)
    call_command("teach", str(tmp_path / "labels.jsonl"))
    page, printed = read(admin, "policy"), capsys.readouterr().out
    estimate = "the live policy needs 0.00 corrections per document and the expert chain 3.00."
    assert estimate in page
    assert "no analyst met these corrections" in page
    assert "lately" not in page
    assert re.search(rf"Taught: 8\..*Version 1 of policy is live\..*{estimate}\nChains:\n  English: ", printed, re.S)


def test_a_version_shows_its_change_with_examples_and_a_warning(admin, desk):  # noqa: F811
    document = desk.receive(report(1))
    Version.objects.create(name="retired", number=1, content=b"{}", live=True, gate=tried(document.pk, document.pk + 1))
    for name in ("policy", "policy_versions"):
        response = admin.get(reverse(name))
        page = words(response)
        assert "Changed 30 of 40 recent documents: type in 30 and place in 2." in page
        assert "report-1 : no event → outbreak Unexplained A deleted document : no event → outbreak" in page
        assert "The share of recent documents with an event jumps from 25% to 100%." in page
        assert f'href="{reverse("document", args=[document.pk])}"' in response.text


def test_why_explains_a_novel_document_and_the_steps_that_are_no_choice(analyst, desk):  # noqa: F811
    document = desk.receive(report(1))
    steps = [{"action": "novelty"}, {"action": "gazetteer", "state": NOVEL_STATE}, {"action": "precedent"}]
    document.runs.update(step_data=steps, policy_version=1)
    page = read(analyst, "why", document.pk)
    assert "This document is unlike any reviewed one" in page
    assert "This one is unlike them. gazetteer No review is like this document" in page
    assert "precedent It follows analysts' corrections" in page


def test_chains_are_counted_by_kind_and_services_by_call(admin, learned):
    page = read(admin, "policy_chains")
    assert "en, short normalise language gazetteer stop 6 86%" in page
    assert re.search(r"language 7 .* reader 1 [\d.]+ – 0 0\.[12]\d\d", page)


def test_a_failure_is_counted_and_explained(admin, learned, desk, monkeypatch):  # noqa: F811
    monkeypatch.setattr(toys.Reader, "broken", True)
    document = desk.receive(report(51))
    assert re.search(r"reader 2 [\d.]+ – 1 \S+ Last failure : it is down", read(admin, "policy_chains"))
    assert "It failed: it is down" in read(admin, "why", document.pk)


def test_values_and_visits_are_listed_by_state(admin, learned):
    assert re.search(r"normalise language gazetteer always 6 reader [\d.]+ \(chosen\)", read(admin, "policy_values"))


def test_why_gives_the_reasons_of_the_policy_that_ran_it(analyst, learned):
    early, late = (read(analyst, "why", document.pk) for document in learned)
    assert "The expert chain took these steps" in early
    assert "The expert chain 3" in early
    assert "Version 1 of the policy took these steps" in late
    assert re.search(r"6 reviews .* reader [\d.]+ \(chosen\)", late)


def test_a_taught_document_has_no_run_to_explain_or_download(analyst):
    teach([report(1)], "labels")
    pk = Document.objects.get().pk
    assert "It came with its events already labelled" in read(analyst, "why", pk)
    assert analyst.get(reverse("resource", args=[pk])).status_code == 404


def test_the_resource_holds_what_the_machine_said_and_not_the_correction(analyst, learned):
    resource = from_xml(analyst.get(reverse("resource", args=[learned[0].pk])).content)
    assert [(one.key, one.service) for one in resource.annotations] == [
        ("text", "normalise"),
        ("language", "language"),
        ("events", "gazetteer"),
    ]
    assert (resource.text, resource.events[0].type) == (report(0).content, "attack")


def test_restoring_the_expert_freezes_the_policy_until_it_is_unfrozen(admin, learned, desk):  # noqa: F811
    page = words(admin.post(reverse("restore", args=["policy", 0]), follow=True))
    assert "Policy Frozen Unfreeze" in page
    assert "gazetteer" in desk.extract(report(60)).chain
    admin.post(reverse("unfreeze", args=["policy"]))
    run_due()
    assert "reader" in desk.extract(report(60)).chain


def test_what_does_not_exist_cannot_be_restored_or_frozen(admin):
    assert "There is no version 7 of policy" in words(admin.post(reverse("restore", args=["policy", 7]), follow=True))
    assert admin.post(reverse("freeze", args=["nothing"])).status_code == 404
    assert not frozen_names()


def test_an_old_version_stays_in_sight_while_it_is_live(admin):
    for number in range(1, 26):
        offer("model", bytes(number), compare([1], [0 if number == 1 else 2], [1]))
    assert Version.objects.get(live=True).number == 1

    def numbers(response):
        return [report.version.number for report in response.context["histories"][-1].reports]

    first = admin.get(reverse("policy_versions"))
    assert numbers(first) == [*range(25, 15, -1), 1]
    assert "Failed 1.000 2.000 1 Restore" in words(first)
    assert numbers(admin.get(re.search(r'href="([^"]+)">Older', first.text)[1])) == [*range(15, 5, -1), 1]


def test_preferences_are_saved_unless_they_contradict_each_other(admin):
    url, usual = reverse("policy_preferences"), {"learner": "default", "reward": "default"}
    assert "contradicts" in words(admin.post(url, usual | {"preferences": ["no_false", "no_misses"]}))
    assert current_setup() == Setup()
    saved = admin.post(url, usual | {"preferences": ["no_false", "speed"], "learner": "mag"}, follow=True)
    assert current_setup() == Setup(("no_false", "speed"), "mag")
    assert len(re.findall(r"<input[^>]* checked", saved.text)) == 2
    assert "Speed matters No effect The policy has no reviews to learn from yet" in words(saved)


@pytest.mark.browser
def test_the_pages_are_accessible(transactional_db, admin, learned, page, live_server, sign_in):
    Version.objects.create(name="retired", number=1, content=b"{}", live=True, gate=tried(learned[0].pk))
    change_setup(Setup(("no_false", "speed")))
    sign_in(page, admin.user)
    for url in [*map(reverse, TABS), reverse("why", args=[learned[1].pk])]:
        page.goto(live_server.url + url)
        assert serious_issues(page) == [], url
