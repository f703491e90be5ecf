"""Simple learners that are given the very replays that the default learner had, and so see every chain of each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from chainapp.chain.episode import STOP
from chainapp.chain.policy.options import LIKELY
from learning.replay.tree import Fork, ReplayTree

Chain = tuple[str, ...]
State = tuple[str, bool, bool]
Chooser = Callable[[Fork], str]
History = Sequence[ReplayTree | None]  # an entry for each review, oldest first. None if it gave no verdict
# From a history: the policy after each of these numbers of reviews.
Baseline = Callable[[History, Sequence[int]], Iterator[Chooser]]


def mean_reward(choose: Chooser, replays: Sequence[ReplayTree]) -> float:
    return fmean(_reward(choose, replay) for replay in replays)


def best_mean_chain(history: History, checkpoints: Sequence[int]) -> Iterator[Chooser]:
    """Follow the leader: one chain for all documents, that with the highest mean reward on the replays so far."""
    seen: list[ReplayTree] = []
    totals: dict[Chain, float] = {}
    for reviewed, replay in enumerate(history[: checkpoints[-1]], 1):
        if replay:
            for chain in _chains(replay.tree):
                if chain not in totals:
                    totals[chain] = sum(one.weight * _reward(partial(_follow, chain), one) for one in seen)
            for chain in totals:
                totals[chain] += replay.weight * _reward(partial(_follow, chain), replay)
            seen.append(replay)
        if reviewed in checkpoints:
            yield partial(_follow, max(totals, key=totals.__getitem__, default=()))


@dataclass(frozen=True)
class ReplayQLearning:
    """Tabular one-step Q-learning, with one update for each transition of each replay tree, the deepest first."""

    gamma: float
    alpha: float  # the learning rate is alpha / visits ** visit_exponent
    visit_exponent: float

    def __call__(self, history: History, checkpoints: Sequence[int]) -> Iterator[Chooser]:
        q: dict[tuple[State, str], float] = defaultdict(float)
        visits: Counter[tuple[State, str]] = Counter()

        def sweep(node: Fork | int, replay: ReplayTree) -> float:
            """Update every action below the node, and return the node's greedy value."""
            if not isinstance(node, Fork):
                return replay.rewards[node]
            state = _state(node)
            for action, branch in node.branches.items():
                target = sweep(branch, replay) * (self.gamma if isinstance(branch, Fork) else 1)
                visits[state, action] += 1
                rate = replay.weight * self.alpha / visits[state, action] ** self.visit_exponent
                q[state, action] += rate * (target - q[state, action])
            return max(q[state, action] for action in node.branches)

        for reviewed, replay in enumerate(history[: checkpoints[-1]], 1):
            if replay:
                sweep(replay.tree, replay)
            if reviewed in checkpoints:
                yield partial(_greedy, dict(q))


# Each is reported at its best setting. The rates are the sample mean's, the paper's, and a constant one.
BASELINES: dict[str, dict[str, Baseline]] = {
    "best_mean_chain": {"": best_mean_chain},
    "ql_on_replays": {
        f"gamma {gamma}, rate {name}": ReplayQLearning(gamma, *rate)
        for gamma in (0.9, 1)
        for name, rate in {"1/n": (1, 1), "1/n^0.55": (1, 0.55), "0.05": (0.05, 0)}.items()
    },
}


def _reward(choose: Chooser, replay: ReplayTree) -> float:
    node = replay.tree
    while isinstance(node, Fork):
        node = node.branches[choose(node)]
    return replay.rewards[node]


def _chains(node: Fork | int) -> list[Chain]:
    if not isinstance(node, Fork):
        return [()]
    return [(action, *rest) for action, branch in node.branches.items() for rest in _chains(branch)]


def _follow(chain: Chain, fork: Fork) -> str:
    """The chain's next action, passing over any that this document does not offer."""
    return next((action for action in chain if action in fork.branches), STOP)


def _state(fork: Fork) -> State:
    """What the one-chain learners also see: the actions so far, any events, and whether the gate expects one."""
    return fork.state, bool(fork.descriptors.get("events")), fork.descriptors.get("relevance", 0) >= LIKELY


def _greedy(q: dict[tuple[State, str], float], fork: Fork) -> str:
    state = _state(fork)
    return max(fork.branches, key=lambda action: q.get((state, action), 0))
