"""A new policy from the latest reviews."""

from collections.abc import Mapping, Sequence
from heapq import nlargest

import numpy as np
from django.db.models import Q

from chainapp.chain.policy.learned import LearnedPolicy
from chainapp.core.progress import Progress, quietly
from chainapp.feedback import novelty
from chainapp.feedback.releasing import Candidate, release
from chainapp.feedback.rewards import judge
from chainapp.feedback.scored_replay import ScoredReplay
from chainapp.feedback.setup import current_setup
from chainapp.models import Document, Reward, Trace, Version
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.policy import POLICY, live_policy
from chainapp.registry.versions import frozen_names
from learning.promotion import PromotionTest
from learning.replay.decision_trees import Rules
from learning.replay.proposing import propose
from learning.replay.table import ReplayTable

WINDOW = 1000  # reviews. Older ones would count for little, and this keeps the cost of learning flat
_CONSIDERED = 4  # times as many, among which those that count most are chosen
_MORE_EVIDENCE = 5  # times the reviews, after which a policy that chooses the same is stored for its better values
_REFITTED = PromotionTest(True, note="It follows the reviews as they are now scored.")


def update_policy(keys: Sequence[str] = (), is_rescored: bool = False) -> Version | None:
    """Fit a policy to the verdicts that stand, and release it unless it is no different."""
    novelty.keep_up()
    candidate = propose_policy(latest_replays(), is_rescored)
    return release([candidate])[0] if candidate else None


def propose_policy(scored: Sequence[tuple[ScoredReplay, float]], is_rescored: bool = False) -> Candidate | None:
    """A policy that differs from the live one and does no worse, if there is one.

    After rescoring it need not match the live one, which was fitted for other preferences.
    """
    live, version = live_policy(current_knowledge())
    if POLICY in frozen_names() or not (scored or version):
        return None
    setup = current_setup()
    replays = [one.to_tree(setup, weight) for one, weight in scored]
    table = ReplayTable(replays)
    rules, promotion = propose(table, live.rules, setup.fitter(replays, [one.outcomes for one, _ in scored]))
    if _choose_alike(table, rules, live.rules) or not (promotion.passed or is_rescored):
        return None
    return Candidate(POLICY, LearnedPolicy(rules).to_bytes(), promotion if promotion.passed else _REFITTED)


def _choose_alike(table: ReplayTable, new: Rules, old: Rules) -> bool:
    """Whether the rules earn the same on every replay, for the same languages, and rest on about as many reviews."""
    (groups, visits), (old_groups, old_visits) = _evidence(new), _evidence(old)
    is_as_sure = groups == old_groups and visits <= _MORE_EVIDENCE * old_visits
    return is_as_sure and np.array_equal(table.rewards_of(new), table.rewards_of(old))


def _evidence(rules: Rules) -> tuple[set[str], int]:
    visits = [(group, rule.visits) for by_group in rules.values() for group, rule in by_group.items()]
    return {group for group, _ in visits}, max((number for _, number in visits), default=0)


def latest_replays(most: int = WINDOW, fresh: Mapping[int, ScoredReplay] = {}) -> list[tuple[ScoredReplay, float]]:
    """The latest scored replays with their weights, newest first. Any in `fresh` stand in for the stored ones.

    A flood of weak signs, as from one export, does not push out firm reviews.
    """
    latest = Reward.objects.filter(Q(lesson__isnull=False) | Q(pk__in=fresh)).order_by("-judged", "-draw")
    weights = list(latest.values_list("pk", "weight")[: most * _CONSIDERED])
    worth = {pk: weight * 0.5 ** (age / most) for age, (pk, weight) in enumerate(weights)}
    rows = latest.filter(pk__in=nlargest(most, worth, worth.__getitem__)).values_list("pk", "lesson", "weight")
    return [(fresh.get(pk) or ScoredReplay.from_bytes(bytes(content or b"")), weight) for pk, content, weight in rows]


def rebuild(keys: Sequence[str] = (), progress: Progress = quietly) -> Version | None:
    """Derive every reward again from the traces, and the policy from the rewards."""
    setup = current_setup()
    reviewed = list(Trace.objects.values_list("document", flat=True).distinct().order_by("document"))
    for pk in progress(reviewed, "Deriving rewards"):
        if document := Document.objects.filter(pk=pk).first():
            judge(document, setup)
    return update_policy(is_rescored=True)
