"""A new policy from the latest reviews."""

from collections.abc import Sequence
from heapq import nlargest

from chainapp.chain.policy.learned import LearnedPolicy
from chainapp.core.progress import Progress, quietly
from chainapp.feedback.rewards import judge
from chainapp.feedback.scored_replay import ScoredReplay
from chainapp.feedback.setup import current_setup
from chainapp.models import Document, Reward, Trace, Version
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.policy import POLICY, live_policy
from chainapp.registry.versions import frozen_names, offer
from learning.replay.proposing import propose
from learning.replay.table import ReplayTable

WINDOW = 1000  # reviews. Older ones would count for little, and this keeps the cost of learning flat
_CONSIDERED = 4  # times as many, among which those that count most are chosen


def update_policy(keys: Sequence[str] = ()) -> Version | None:
    """Fit and offer a policy. It depends only on the verdicts that stand, and not on earlier updates."""
    if POLICY in frozen_names():
        return None
    setup, scored = current_setup(), latest_replays()
    live, version = live_policy(current_knowledge())
    if not scored and not version:
        return None
    replays = [one.to_tree(setup, weight) for one, weight in scored]
    rules, promotion = propose(
        ReplayTable(replays), live.rules, setup.fitter(replays, [one.outcomes for one, _ in scored])
    )
    return offer(POLICY, LearnedPolicy(rules).to_bytes(), promotion)


def latest_replays(most: int = WINDOW) -> list[tuple[ScoredReplay, float]]:
    """The latest scored replays with their weights, newest first.

    A flood of weak signs, as from one export, does not push out firm reviews.
    """
    latest = Reward.objects.filter(lesson__isnull=False).order_by("-judged", "-draw")
    weights = list(latest.values_list("pk", "weight")[: most * _CONSIDERED])
    worth = {pk: weight * 0.5 ** (age / most) for age, (pk, weight) in enumerate(weights)}
    rows = latest.filter(pk__in=nlargest(most, worth, worth.__getitem__)).values_list("lesson", "weight")
    return [(ScoredReplay.from_bytes(bytes(content or b"")), weight) for content, weight in rows]


def rebuild(keys: Sequence[str] = (), progress: Progress = quietly) -> Version | None:
    """Derive every reward again from the traces, and the policy from the rewards."""
    setup = current_setup()
    reviewed = list(Trace.objects.values_list("document", flat=True).distinct().order_by("document"))
    for pk in progress(reviewed, "Deriving rewards"):
        if document := Document.objects.filter(pk=pk).first():
            judge(document, setup)
    return update_policy()
