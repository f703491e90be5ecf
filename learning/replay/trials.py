"""Letting a learner that needs trials, such as Q-learning, take one on each replay instead of on an analyst."""

from collections.abc import Callable, Iterable, Sequence

from learning.experience import Learner, Move, Outcome
from learning.replay.decision_trees import Rule, Rules, Split
from learning.replay.tree import Fork, ReplayTree

SPLITTING_DESCRIPTOR = "events"  # the paper's states say whether anything has been extracted


def rules_by_trial(learner: Learner, replays: Iterable[tuple[ReplayTree, Sequence[Outcome]]]) -> Rules:
    """Start from the expert's choices, and play one exploring episode on each replay, in order."""
    places: dict[tuple[str, str], None] = {}

    def play(replay: ReplayTree, choose: Callable[[str, tuple[str, ...], Fork], Move]) -> tuple[list[Move], int]:
        moves, tree = [], replay.tree
        while isinstance(tree, Fork):
            places[tree.state, replay.group] = None
            state = _name(tree.state, replay.group, bool(tree.descriptors.get(SPLITTING_DESCRIPTOR)))
            moves.append(choose(state, tuple(action for action in tree.branches if action not in tree.barred), tree))
            tree = tree.branches[moves[-1].action]
        return moves, tree

    for replay, outcomes in replays:
        learner.imitate(play(replay, lambda state, offered, fork: Move(state, fork.advised, offered))[0])
        moves, end = play(replay, lambda state, offered, _: learner.choose(state, offered, explore=True))
        learner.learn(moves, outcomes[end], replay.weight)

    rules: Rules = {}
    for state, group in places:
        without, found = (_rule(learner, _name(state, group, has_events)) for has_events in (False, True))
        split = Split(SPLITTING_DESCRIPTOR, 1, without, found)
        rules.setdefault(state, {})[group] = Rule({}, without.visits + found.visits, split)
    return rules


def _name(state: str, group: str, has_events: bool) -> str:
    return f"{state}|{group}|{has_events}"


def _rule(learner: Learner, state: str) -> Rule:
    return Rule(dict(learner.values.get(state, {})), round(sum(learner.visits.get(state, {}).values())))
