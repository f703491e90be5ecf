"""The figures behind Progress are those that analysts met, and claim no saving that was not made."""

import pytest

from chainapp import review
from chainapp.chain.policy.replay import Replayed
from chainapp.dashboard import trends
from chainapp.events import Event
from chainapp.feedback.rewards import judge
from chainapp.feedback.setup import Setup
from chainapp.jobs.running import run_due
from chainapp.models import Replay, Reward
from chainapp.operations.teaching import teach
from chainapp.registry.edit_cost import edit_cost, edits_by_field
from tests.chainapp.feedback.conftest import desk  # noqa: F401
from tests.reviewing import ARREST, BOMBING
from tests.toys import report

pytestmark = pytest.mark.pipeline


@pytest.mark.parametrize(
    ("said", "wanted", "expected"),
    [
        ([BOMBING], [BOMBING], {}),
        ([BOMBING.but(type="attack", killed=4)], [BOMBING], {"type": 1, "killed": 1}),
        ([BOMBING.but(participants=(), place=None)], [BOMBING], {"participants": 2, "place": 1}),
        ([Event("fire")], [ARREST], {"false": 1, "missed": 3}),
    ],
)
def test_the_edits_by_field_add_up_to_the_corrections(said, wanted, expected):
    assert edits_by_field(said, wanted) == expected
    assert edit_cost(said, wanted).edits == sum(expected.values())


def reviewed_with(desk, **run):  # noqa: F811
    """The reward of a document whose run had these fields, and a CPU time that no replay could have."""
    document = desk.correct(report(1))
    run_due("judge")
    document.runs.update(cpu_ms=5000, **run)
    judge(document, Setup())
    return Reward.objects.get()


@pytest.mark.parametrize(
    "run",
    [
        {"policy_version": 0},
        {"policy_version": 3, "chain": "normalise language novelty gazetteer precedent stop"},
        {"policy_version": 3, "chain": "gazetteer geocode stop", "step_data": [{"action": "stop", "state": "novel"}]},
    ],
)
def test_the_expert_chain_neither_saves_nor_loses_against_itself(desk, run):  # noqa: F811
    reward = reviewed_with(desk, **run)
    assert (reward.expert_cpu_ms, reward.expert_reward, reward.expert_corrections) == (5000, reward.reward, 3)
    assert (reward.cpu_ms, reward.field_corrections) == (5000, {"false": 1, "missed": 2})


def test_another_chain_is_timed_in_the_same_replay_as_the_expert(desk):  # noqa: F811
    reward = reviewed_with(desk, policy_version=3, chain="normalise language reader recall stop")
    times = {end.chain: end.cpu_ms for end in Replayed.from_bytes(bytes(Replay.objects.get().content)).ends}
    assert reward.cpu_ms == times["normalise language reader stop"]
    assert reward.expert_cpu_ms == times["normalise language gazetteer stop"]


def test_a_chain_that_was_not_replayed_is_compared_only_by_corrections(desk):  # noqa: F811
    reviewed_with(desk, policy_version=3, chain="normalise language uninstalled stop")
    assert list(trends.periods()[0].means) == ["corrections"]


def test_a_taught_document_was_not_met_though_it_was_extracted_before_and_edited_after(desk):  # noqa: F811
    document = desk.receive(report(1))
    teach([report(1)], "labels")
    review.edit(desk.ann, document, desk.seen(document)[0], report(1).events[0].but(killed=1))
    run_due("judge")
    assert Reward.objects.get().field_corrections is None
    assert trends.periods() == []
