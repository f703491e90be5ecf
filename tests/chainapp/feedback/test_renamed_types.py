"""Rewards, replays and extractions keep the names that types had when they were stored."""

import pytest

from chainapp.feedback.training import train
from chainapp.feedback.updating import rebuild
from chainapp.jobs.running import run_due
from chainapp.models import EventType, Reward
from chainapp.operations.teaching import teach
from chainapp.registry.knowledge import current_toolbox
from chainapp.review import event_types
from tests.chainapp.feedback.test_forgetting import delete
from tests.toys import report

pytestmark = pytest.mark.pipeline


def rename(former, name):
    event_types.rename(EventType.objects.get(name=former), name)
    run_due("retype")


def learned_types():
    return set(current_toolbox()["pupil"].model["verbs"].values())


def test_services_are_trained_on_the_new_name(desk):
    for number in range(8):
        desk.correct(report(number))
    run_due("judge")
    rename("kidnapping", "abduction")
    assert [version.name for version in train() if version.live] == ["pupil", "policy"]
    assert learned_types() == {"abduction"}


def test_so_is_a_model_that_forgets_a_document(desk):
    teach(map(report, range(8)), "test")
    rename("kidnapping", "abduction")
    delete("report-0")
    assert learned_types() == {"abduction"}


def test_a_chain_that_was_right_stays_right(desk):
    desk.correct(report(0, "attacked", "attack"))
    desk.correct(report(1))
    run_due("judge")
    scores = Reward.objects.order_by("pk").values_list("reward", "expert_reward", "corrections", "lesson")
    before = list(scores.all())
    rename("attack", "assault")
    rename("kidnapping", "abduction")
    rebuild()
    assert list(scores.all()) == before
