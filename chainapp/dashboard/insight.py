"""What the policy has learned, for the admin's pages. Each reads a bounded number of rows."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from django.db.models.functions import Substr

from chainapp.chain.episode import STOP, Step
from chainapp.chain.policy.descriptors import LONG, kind_of
from chainapp.chain.policy.learned import CONDITIONS, LearnedPolicy
from chainapp.chain.policy.options import ENDINGS
from chainapp.feedback.setup import current_setup
from chainapp.feedback.updating import latest_replays
from chainapp.models import Run, Version
from chainapp.registry.knowledge import current_knowledge, current_toolbox, model_of
from chainapp.registry.policy import POLICY, live_policy
from learning.replay.decision_trees import Rule, Rules
from learning.replay.tree import Fork, ReplayTree

REPLAYS, RUNS = 200, 500  # the latest


class StateValue(NamedTuple):
    after: str  # the actions so far. "!" marks a call that failed, and "∅" an extraction that found nothing
    kind: str  # the language, and any conditions
    visits: int
    values: dict[str, float]  # each action's expected reward, best first
    best: str


class Reason(NamedTuple):
    """A step with its action values. It has none if there was only one action, or no rule yet."""

    step: Step
    kind: str
    visits: int
    values: dict[str, float]


def state_values() -> list[StateValue]:
    """The live policy's action values in every state, shortest chains first."""
    rules = live_policy(current_knowledge())[0].rules
    return [
        StateValue(state, kind, leaf.visits, values, next(iter(values)))
        for state in sorted(rules, key=lambda state: (len(state.split()), state))
        for kind, leaf in _leaves(rules, state).items()
        if (values := _ranked(leaf))
    ]


def explain(run: Run) -> list[Reason]:
    """Each step, with what the run's own version of the policy expected of every action."""
    version = Version.objects.filter(name=POLICY, number=run.policy_version).first()
    rules = LearnedPolicy.from_bytes(model_of(version).read()).rules if version else {}
    reasons = []
    for step in run.steps:
        state, _, kind = step.state.partition(CONDITIONS)
        leaf = _leaves(rules, state).get(kind, Rule({}, 0))
        reasons.append(Reason(step, kind, leaf.visits, _ranked(leaf)))
    return reasons


def chains_by_kind() -> list[tuple[str, str, int]]:
    """(kind of document, chain, documents), the commonest chain of each kind first."""
    opening = Substr("document__text", 1, 10 * LONG)  # enough to tell that it is long
    runs = Run.objects.order_by("-pk").values_list("document__language", opening, "chain")[:RUNS]
    counts = Counter((kind_of(language, text), chain) for language, text, chain in runs)
    return sorted(((*key, count) for key, count in counts.items()), key=lambda row: (row[0], -row[2]))


def contributions() -> dict[str, float]:
    """For each service that the policy may choose, the mean reward that it would lose by going without."""
    setup, rules = current_setup(), live_policy(current_knowledge())[0].rules
    replays = [scored.to_tree(setup, weight) for scored, weight in latest_replays(REPLAYS)]
    forced = {name for replay in replays if isinstance(replay.tree, Fork) for name in replay.tree.state.split()}
    weights = [replay.weight for replay in replays]

    def mean_reward(without: str) -> float:
        return fmean((_reward(replay, rules, without) for replay in replays), weights)

    optional = [name for name in current_toolbox() if replays and name not in {*forced, *ENDINGS}]
    with_all = mean_reward("") if replays else 0
    return {name: with_all - mean_reward(name) for name in optional}


def _reward(replay: ReplayTree, rules: Rules, without: str) -> float:
    def reward_from(tree: Fork | int) -> float | None:
        """The policy's reward from here, or None at a dead end, as after a filter whose only reader is left out."""
        if not isinstance(tree, Fork):
            return replay.rewards[tree]
        offered = [one for one in tree.branches if one not in tree.barred and one.partition(".")[0] != without]
        rule = rules.get(tree.state, {}).get(replay.group, Rule({}, 0))
        leaf, _ = rule.leaf(defaultdict(float, tree.descriptors).__getitem__)
        while choices := [one for one in (tree.advised, *leaf.values, STOP) if one in offered]:
            action = leaf.best(offered, choices[0])
            if (reward := reward_from(tree.branches[action])) is not None:
                return reward
            offered.remove(action)
        return None

    start = replay.tree
    while (reward := reward_from(start)) is None and isinstance(start, Fork):
        start = start.branches[STOP]
    return reward or 0


def _leaves(rules: Rules, state: str) -> dict[str, Rule]:
    return {
        CONDITIONS.join((language, *conditions)): leaf
        for language, rule in sorted(rules.get(state, {}).items())
        for leaf, conditions in rule.leaves()
    }


def _ranked(rule: Rule) -> dict[str, float]:
    return dict(sorted(rule.values.items(), key=lambda item: -item[1]))
