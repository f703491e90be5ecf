"""Where a preference is said to have taken effect."""

import pytest

from chainapp.dashboard.preferences import preference_effects
from chainapp.feedback.setup import Setup, change_setup
from chainapp.jobs.running import run_due
from chainapp.models import Version
from chainapp.registry.versions import POLICY, freeze
from tests.chainapp.dashboard.test_changes import tried
from tests.chainapp.feedback.conftest import desk  # noqa: F401
from tests.toys import report

pytestmark = [pytest.mark.pipeline, pytest.mark.usefixtures("reviewed")]


@pytest.fixture
def reviewed(desk):  # noqa: F811
    desk.correct(report(1))
    run_due()


def effects():
    [found] = preference_effects().values()
    return found


def on_policy():
    return next(effect for effect in effects() if "policy" in effect.text)


def test_wariness_acts_at_once_on_the_extractors_that_can_and_on_the_policy_later():
    change_setup(Setup(("no_false",)))
    assert effects() == [
        (True, "New documents need more evidence for an event in gazetteer."),
        (False, "It can change whether to call reader and pupil, but not what is found there."),
        (False, "Past reviews are being scored again. The policy follows when that is done."),
    ]
    run_due()
    assert on_policy().applies


@pytest.mark.parametrize(
    ("setup", "said"),
    [
        (Setup(("speed",)), "Documents unlike any reviewed one go through the expert chain"),
        (Setup(("speed",), reward="paper"), "“paper”, ignores preferences"),
        (Setup(("money",)), "No service has a price"),
    ],
)
def test_what_a_preference_cannot_reach_is_said(setup, said):
    change_setup(setup)
    run_due()
    assert any(said in effect.text for effect in effects() if not effect.applies)


def test_a_policy_that_is_frozen_or_failed_on_the_stream_has_not_followed():
    change_setup(Setup(("speed",)))
    run_due()
    Version.objects.create(name=POLICY, number=9, gate=tried() | {"passed": False, "note": "It changed too much."})
    assert not on_policy().applies
    assert on_policy().text.endswith("It changed too much.")
    freeze(POLICY)
    assert on_policy() == (False, "The policy is frozen, so its choice of services stays as it is.")
