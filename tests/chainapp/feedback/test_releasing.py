"""What goes live, and when a new version is not worth storing."""

import pytest

from chainapp.events import Submission
from chainapp.feedback.setup import Setup, change_setup
from chainapp.feedback.training import train
from chainapp.jobs.running import run_due
from chainapp.models import Replay, Version
from chainapp.operations.teaching import teach
from chainapp.registry.versions import POLICY
from tests.toys import Reader, report

pytestmark = pytest.mark.pipeline


def live_names():
    return set(Version.objects.filter(live=True, name__in=["pupil", POLICY]).values_list("name", flat=True))


def test_a_model_and_the_policy_that_calls_it_go_live_together(desk):
    for number in range(8):
        desk.correct(report(number, "hacked", "riot"))
    run_due("judge")
    assert not live_names()
    train()
    assert live_names() == {"pupil", POLICY}
    assert "pupil" in desk.extract(report(50, "hacked")).chain


def test_a_release_that_changes_unreviewed_arrivals_as_no_review_explains_stays_out_whole(desk):
    arrivals = [desk.receive(Submission(str(n), f"Quarry number {n} outside town dynamited Bero.")) for n in range(8)]
    teach([report(number, "hacked", "riot") for number in range(8)], "test")
    assert "pupil" not in live_names()
    test = Version.objects.get(name="pupil").gate
    assert (test["passed"], test["arrivals"]["unexplained"], test["arrivals"]["with_event"]) == (False, 8, [16, 8])
    assert test["arrivals"]["examples"][0]["document"] in {document.pk for document in arrivals}
    assert "8 of 16 recent documents" in test["note"]
    assert desk.extract(Submission("later", "A quarry dynamited Bero.")).resource.events
    assert Replay.objects.count() == 8  # under the live services


def test_reviews_that_change_no_choice_make_few_versions(desk):
    for number in range(15):
        desk.correct(report(number))
        run_due("judge", "learn")
    assert "reader" in desk.extract(report(50)).chain
    assert Version.objects.filter(name=POLICY).count() <= 4


def test_the_policy_follows_a_preference_both_ways(desk, monkeypatch):
    monkeypatch.setattr(Reader, "price", 0.05)
    for number in range(10):
        desk.correct(report(number))
    for preferences, calls_it in (((), True), (("money",), False), ((), True)):
        change_setup(Setup(preferences))
        run_due("judge", "rebuild")
        assert ("reader" in desk.extract(report(50)).chain) == calls_it
