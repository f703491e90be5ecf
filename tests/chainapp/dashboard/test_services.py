"""What the policy pages say of each service."""

import datetime

import pytest
from django.utils import timezone

from chainapp.dashboard import insight, usage
from chainapp.models import Spending
from chainapp.registry.knowledge import current_toolbox
from learning.replay.decision_trees import Rule
from learning.replay.tree import Fork, ReplayTree
from tests.archive import document


def uses():
    return {use.name: use for use in usage.service_use(usage.recent_runs(), current_toolbox(), {})}


@pytest.mark.pipeline
def test_a_call_that_left_its_document_failed_is_a_failure_of_the_service(db):
    document(status="failed", error="It is damaged.")
    failed = document(status="failed", error="translate: It is too busy.; llm: Today's budget is spent.")
    llm, translate = uses()["llm"], uses()["translate"]
    assert (llm.calls, llm.failures, llm.ms_per_call, llm.last_failed_on) == (1, 1, None, failed.pk)
    assert translate.last_error == "It is too busy."


@pytest.mark.pipeline
def test_what_replays_spent_is_shown_though_no_run_paid(db):
    for days_ago, amount in ((0, 0.25), (29, 0.5), (30, 8)):
        Spending.objects.create(service="llm", day=timezone.localdate() - datetime.timedelta(days_ago), amount=amount)
    assert (uses()["llm"].price, uses()["llm"].spent) == (0, 0.75)


def test_without_a_service_the_policy_does_not_take_the_step_that_only_leads_to_it():
    filtered = Fork("read filter", {}, {"stop": 0, "trained": 1}, "trained", barred=("stop",))
    tree = Fork("read", {}, {"stop": 0, "filter": filtered, "gazetteer": 2}, "gazetteer", barred=("stop",))
    replay = ReplayTree("en", tree, [0.3, 0.95, 0.9])
    rules = {"read": {"en": Rule({"filter": 0.95, "gazetteer": 0.9}, 9)}}
    assert [insight._reward(replay, rules, without) for without in ("", "trained", "gazetteer")] == [0.95, 0.9, 0.95]
    assert insight._reward(replay, {}, "gazetteer") == 0.3
