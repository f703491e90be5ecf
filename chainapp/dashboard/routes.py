"""Which chain a policy takes for which documents, found by following it through the latest replays."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.conf.locale import LANG_INFO

from chainapp.chain.episode import STOP
from chainapp.chain.policy.replay import Replayed
from chainapp.chain.service import Stage
from chainapp.chain.toolbox import service_classes
from chainapp.dashboard.fields import listed
from chainapp.models import Replay, Reward
from learning.replay.decision_trees import Rule, Rules
from learning.replay.tree import Fork

REPLAYS_READ = 100
ROUTES_SHOWN = 5
_NOTHING_FOUND = "no event found at first"
_CONDITIONS = {
    ("words", "<"): "under {} words",
    ("words", "≥"): "{} words or more",
    ("relevance", "<"): "a chance of an event under {}",
    ("relevance", "≥"): "a chance of an event of {} or more",
    ("events", "<"): "under {} events found",
    ("events", "≥"): "{} or more events found",
    ("confidence", "<"): "a confidence under {}",
    ("confidence", "≥"): "a confidence of {} or more",
}


class RecentReplay(NamedTuple):
    reward: Reward
    replayed: Replayed


class Route(NamedTuple):
    documents: str  # such as "English, with under 50 words"
    chain: str  # the actions that were chosen, between spaces. It ends in "stop" only if nothing is extracted
    share: float  # of the replays

    def __str__(self) -> str:
        return f"{self.documents}: {' → '.join(self.chain.split())} ({self.share:.0%} of recent reviews)"


def recent_replays() -> list[RecentReplay]:
    rewards = Reward.objects.filter(lesson__isnull=False).order_by("-judged", "-draw")[:REPLAYS_READ]
    replays = Replay.objects.in_bulk([reward.pk for reward in rewards])
    return [
        RecentReplay(one, Replayed.from_bytes(bytes(replays[one.pk].content))) for one in rewards if one.pk in replays
    ]


def follow(rules: Rules, replayed: Replayed) -> tuple[int, list[str]]:
    """The number of the end that the rules lead to, and the conditions that the document met on the way."""
    tree, met = replayed.tree, list[str]()
    while isinstance(tree, Fork):
        rule = rules.get(tree.state, {}).get(replayed.language, Rule({}, 0))
        leaf, conditions = rule.leaf(defaultdict(float, tree.descriptors).__getitem__)
        action = leaf.best([one for one in tree.branches if one not in tree.barred], tree.advised)
        met += map(_in_words, conditions)
        if tree.state.endswith("∅") and action != STOP:
            met.append(_NOTHING_FOUND)
        tree = tree.branches[action]
    return tree, met


def routes(rules: Rules, replays: Sequence[RecentReplay]) -> list[Route]:
    """The commonest chains in each language, each with the conditions that all of its documents met."""
    stages = {service.name: service.stage for service in service_classes()}
    groups: dict[tuple[str, str], list[list[str]]] = defaultdict(list)
    for _, replayed in replays:
        end, met = follow(rules, replayed)
        groups[replayed.language, _chosen(replayed.ends[end].chain, stages)].append(met)
    found: list[Route] = []
    for (language, chain), documents in sorted(groups.items(), key=lambda item: -len(item[1]))[:ROUTES_SHOWN]:
        name = str(LANG_INFO.get(language, {}).get("name", language or "Unknown language"))
        if sum(other == language for other, _ in groups) > 1:
            shared = [one for one in dict.fromkeys(documents[0]) if all(one in met for met in documents)]
            name += f", with {listed(shared)}" if shared else ", otherwise" * bool(found)
        found.append(Route(name, chain, len(documents) / len(replays)))
    return found


def _chosen(chain: str, stages: dict[str, Stage]) -> str:
    """The chain without the reading that every document gets, or the geocoding that any event does."""
    actions = [one for one in chain.split() if Stage.IDENTIFY < stages.get(one, Stage.EXTRACT) < Stage.ENRICH]
    extracts = any(stages.get(one, Stage.EXTRACT) >= Stage.EXTRACT for one in actions if one != STOP)
    return " ".join(one for one in actions if one != STOP or not extracts)


def _in_words(condition: str) -> str:
    descriptor, sign, threshold = condition.rsplit(" ", 2)
    wording = _CONDITIONS.get((descriptor, sign))
    return wording.format(threshold) if wording else condition
