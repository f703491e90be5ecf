"""Many replays as arrays, with one block of rows for each state."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from learning.replay.decision_trees import Rule, Rules
from learning.replay.tree import Fork, ReplayTree

_NOWHERE = 0  # the node that an action leads to where it is not on offer


@dataclass(frozen=True)
class Visits:
    """Every replay's visit to one state, a row each."""

    state: str
    actions: list[str]
    descriptor_names: list[str]
    replays: np.ndarray
    groups: np.ndarray
    nodes: np.ndarray
    descriptors: np.ndarray
    children: np.ndarray  # by row and action
    advised: np.ndarray
    risky: np.ndarray  # by action


class ReplayTable:
    """Replay trees flattened into arrays, for vectorised backward induction.

    Without `from_expert` nothing is risky or barred, and the advice is the first action on offer.
    """

    def __init__(self, replays: Sequence[ReplayTree], from_expert: bool = True) -> None:
        self.from_expert = from_expert
        self.groups = np.array([replay.group for replay in replays], dtype=str)
        self.weights = np.array([replay.weight for replay in replays], dtype=float)
        self._rewards = [np.nan]
        self._forks: dict[str, list[tuple[int, int, Fork, dict[str, int]]]] = defaultdict(list)
        self._roots = [self._add(replay.tree, number, replay) for number, replay in enumerate(replays)]
        # A state's name extends those of the states before it, so the longest come last in any chain.
        self._states = [self._visits(state) for state in sorted(self._forks, key=len, reverse=True)]

    def play(self, rules_at: Callable[[Visits, np.ndarray, np.ndarray], dict[str, Rule]]) -> np.ndarray:
        """Each replay's reward, by backward induction.

        `rules_at` is given each action's return in the state, and the rows whose advice is followed to the end.
        """
        values, as_advised = np.array(self._rewards), np.ones(len(self._rewards), dtype=bool)
        for visits in self._states:
            rows, chosen = np.arange(len(visits.nodes)), visits.advised.copy()
            stays_advised = as_advised[visits.children[rows, visits.advised]]
            for group, rule in rules_at(visits, values[visits.children], stays_advised).items():
                _choose(rule, visits, np.flatnonzero(visits.groups == group), chosen)
            values[visits.nodes] = values[visits.children[rows, chosen]]
            as_advised[visits.nodes] = stays_advised & (chosen == visits.advised)
        return values[self._roots]

    def rewards_of(self, rules: Rules) -> np.ndarray:
        return self.play(lambda visits, *_: rules.get(visits.state, {}))

    def _add(self, tree: Fork | int, number: int, replay: ReplayTree) -> int:
        node = len(self._rewards)
        self._rewards.append(np.nan if isinstance(tree, Fork) else replay.rewards[tree])
        if isinstance(tree, Fork):
            barred = tree.barred if self.from_expert else ()
            children = {a: self._add(branch, number, replay) for a, branch in tree.branches.items() if a not in barred}
            self._forks[tree.state].append((number, node, tree, children))
        return node

    def _visits(self, state: str) -> Visits:
        replays, nodes, forks, children = zip(*self._forks[state], strict=True)
        actions = sorted(set().union(*children))
        descriptor_names = sorted(set().union(*(fork.descriptors for fork in forks)))
        risky = set().union(*(fork.risky for fork in forks)) if self.from_expert else set()
        advised = (fork.advised if self.from_expert else next(iter(fork.branches)) for fork in forks)
        return Visits(
            state=state,
            actions=actions,
            descriptor_names=descriptor_names,
            replays=np.array(replays),
            groups=self.groups[list(replays)],
            nodes=np.array(nodes),
            descriptors=np.array(
                [[fork.descriptors.get(name, 0) for name in descriptor_names] for fork in forks], dtype=float
            ),
            children=np.array([[row.get(action, _NOWHERE) for action in actions] for row in children]),
            advised=np.array([actions.index(action) for action in advised]),
            risky=np.array([action in risky for action in actions]),
        )


def _choose(rule: Rule, visits: Visits, rows: np.ndarray, chosen: np.ndarray) -> None:
    """`Rule.leaf` and `Rule.best`, for many rows at once."""
    if split := rule.split:
        known = split.descriptor in visits.descriptor_names
        descriptors = (
            visits.descriptors[rows, visits.descriptor_names.index(split.descriptor)] if known else np.zeros(len(rows))
        )
        _choose(split.below, visits, rows[descriptors < split.threshold], chosen)
        _choose(split.above, visits, rows[descriptors >= split.threshold], chosen)
        return
    values = np.array([rule.values.get(action, -np.inf) for action in visits.actions])
    best = np.where(visits.children[rows] == _NOWHERE, -np.inf, values).argmax(axis=1)
    advice = values[visits.advised[rows]]
    chosen[rows] = np.where((advice > -np.inf) & (values[best] > advice), best, visits.advised[rows])
