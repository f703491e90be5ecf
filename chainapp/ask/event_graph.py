"""Incidents and what they have in common as a graph, on which a walker looks for the group behind an incident."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chainapp.events import Event
from chainapp.events.comparison import spelling_key
from chainapp.nlp.stems import stems_of
from learning import walker
from learning.graph import Graph
from learning.network import Weights

# A stored walker knows these by their positions.
RELATIONS = (
    *("organization", "perpetrator", "target", "victim", "affected", "weapon"),
    *("place", "area", "country", "month", "type"),
)
GROUP = RELATIONS.index("organization")
_SIZES = 8  # classes of a node's degree
CONFIG = walker.WalkerConfig(
    steps=3, size=16, updates=100, queries=16, rollouts=16, entropy_bonus=0.3, floor=0.01, beam=1000
)

Canonical = Callable[[str], str]  # a group's wording -> the one name that it goes by


class Edge(NamedTuple):
    relation: str
    to: str | int  # a name, or the position of an incident


class GroupPrediction(NamedTuple):
    group: str
    share: float
    path: list[Edge]


class EventGraph:
    """A graph whose first nodes are the incidents. The walker sees only a node's kind and degree, so it transfers."""

    def __init__(self, incidents: Sequence[Event], canonical: Canonical) -> None:
        self.names: list[str | int] = list(range(len(incidents)))
        kinds, numbers = [len(RELATIONS)] * len(incidents), {}
        triples: dict[tuple[int, int, int], None] = {}  # in order, since a hub keeps only its first edges
        for head, event in enumerate(incidents):
            country = event.place.country if event.place else None
            for relation, name in _links(event):
                # "Guerrillas" and "the army" are not the same in another country.
                node = (
                    relation,
                    stems_of(spelling_key(canonical(name) if relation == "organization" else name)),
                    country,
                )
                if node not in numbers:
                    numbers[node] = len(self.names)
                    self.names.append(name)
                    kinds.append(RELATIONS.index(relation))
                triples[head, RELATIONS.index(relation), numbers[node]] = None
        edges = np.array([*triples], np.int64).reshape(-1, 3)
        sizes = np.log2(np.bincount(edges[:, 2], minlength=len(kinds)).clip(1)).astype(int).clip(max=_SIZES - 1)
        self.graph = Graph(edges, len(kinds), len(RELATIONS), np.array(kinds) * _SIZES + sizes)
        self._groups = np.flatnonzero(np.array(kinds) == GROUP)

    def predictions(self, weights: Weights, incident: int) -> list[GroupPrediction]:
        """The groups that walks from the incident end at, likeliest first."""
        walks = walker.walk(weights, self.graph, incident, GROUP, CONFIG)
        probabilities = {node: walks.probabilities[node] for node in self._groups.tolist() if walks.probabilities[node]}
        return [
            GroupPrediction(
                str(self.names[node]), float(probability / sum(probabilities.values())), self._steps(walks.paths[node])
            )
            for node, probability in sorted(probabilities.items(), key=lambda pair: -pair[1])
        ]

    def _steps(self, path: walker.Path) -> list[Edge]:
        return [Edge(RELATIONS[relation % len(RELATIONS)], self.names[node]) for relation, node in path]


def untrained() -> Weights:
    return walker.untrained(len(RELATIONS), (len(RELATIONS) + 1) * _SIZES, CONFIG, np.random.default_rng(0))


def trained(incidents: Sequence[Event], canonical: Canonical) -> Weights:
    """Train a walker on one incident for each group and day. With more it would learn only to look for a twin."""
    distinct = {
        (event.date and event.date.end, canonical(group.name)): event
        for event in incidents
        for group in event.named("organization")[:1]
    }
    weights, graph = untrained(), EventGraph([*distinct.values()], canonical).graph
    walker.train(weights, graph, graph.triples[graph.triples[:, 1] == GROUP], CONFIG, np.random.default_rng(0))
    return weights


def unclaimed(event: Event) -> Event:
    return event.but(participants=tuple(one for one in event.participants if one.role != "organization"))


def _links(event: Event) -> Iterator[tuple[str, str]]:
    for one in event.participants:
        if one.role in ("organization", "victim"):
            yield one.role, " ".join(one.name.split())
        else:  # its head noun is what "urban guerrillas" and "guerrillas of the front" have in common
            yield from ((one.role, noun) for noun in spelling_key(one.name).split(" of ")[0].split()[-1:])
    if place := event.place:
        yield "place", place.name
        yield from (("area", name) for name in place.within[-1:] or [place.name])
        yield from (("country", code) for code in filter(None, [place.country]))
    if event.date:
        yield "month", f"{event.date.end:%B} {event.date.end.year}"
    yield "type", event.type
