"""Incidents and what they have in common as a graph, on which a walker looks for the group behind an incident."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chainapp.events import Event
from chainapp.text.tokens import key_of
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
SETTINGS = walker.Settings(steps=3, size=16, updates=100, queries=24, rollouts=8, rate=0.02, floor=0.3, beam=1000)

Canonical = Callable[[str], str]  # a group's wording -> the one name that it goes by


class Step(NamedTuple):
    relation: str
    to: str | int  # a name, or the position of an incident


class Guess(NamedTuple):
    group: str
    share: float
    path: list[Step]


class EventGraph:
    """The first nodes are the incidents. The walker sees only a node's kind and degree, so new ones need no training."""

    def __init__(self, incidents: Sequence[Event], canonical: Canonical) -> None:
        self.names: list[str | int] = list(range(len(incidents)))
        kinds, numbers, triples = [len(RELATIONS)] * len(incidents), {}, {}
        for head, event in enumerate(incidents):
            country = event.place.country if event.place else None
            for relation, name in _links(event, canonical):
                # "Guerrillas" and "the embassy" are not the same in another country.
                node = relation, key_of(name), country if relation != "organization" else None
                if node not in numbers:
                    numbers[node] = len(self.names)
                    self.names.append(name)
                    kinds.append(RELATIONS.index(relation))
                triples[head, RELATIONS.index(relation), numbers[node]] = None
        edges = np.array([*triples], int).reshape(-1, 3)
        sizes = np.log2(np.bincount(edges[:, 2], minlength=len(kinds)).clip(1)).astype(int).clip(max=_SIZES - 1)
        self.graph = Graph(edges, len(kinds), len(RELATIONS), np.array(kinds) * _SIZES + sizes)
        self._groups = np.flatnonzero(np.array(kinds) == GROUP)

    def train(self, weights: Weights, random: np.random.Generator) -> None:
        triples = self.graph.triples
        if len(asked := triples[triples[:, 1] == GROUP]):
            walker.train(weights, self.graph, asked, SETTINGS, random)

    def guesses(self, weights: Weights, incident: int) -> list[Guess]:
        """The groups that walks from the incident end at, likeliest first."""
        walks = walker.walk(weights, self.graph, incident, GROUP, SETTINGS)
        chances = {node: walks.chances[node] for node in self._groups.tolist() if walks.chances[node]}
        return [
            Guess(str(self.names[node]), float(chance / sum(chances.values())), self._steps(walks.paths[node]))
            for node, chance in sorted(chances.items(), key=lambda pair: -pair[1])
        ]

    def _steps(self, path: walker.Path) -> list[Step]:
        return [Step(RELATIONS[relation % len(RELATIONS)], self.names[node]) for relation, node in path]


def untrained() -> Weights:
    return walker.untrained(len(RELATIONS), (len(RELATIONS) + 1) * _SIZES, SETTINGS, np.random.default_rng(0))


def unclaimed(event: Event) -> Event:
    return event.but(participants=tuple(one for one in event.participants if one.role != "organization"))


def _links(event: Event, canonical: Canonical) -> Iterator[tuple[str, str]]:
    for one in event.participants:
        yield one.role, canonical(one.actor or one.name) if one.role == "organization" else one.name
    if place := event.place:
        yield "place", place.name
        yield from (("area", name) for name in place.within[-1:] or [place.name])
        yield from (("country", code) for code in filter(None, [place.country]))
    if event.date:
        yield "month", f"{event.date.end:%B} {event.date.end.year}"
    yield "type", event.type
