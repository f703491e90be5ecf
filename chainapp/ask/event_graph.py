"""Incidents and what they have in common as a graph, on which a walker looks for the group behind an incident."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chainapp.events import Event
from chainapp.events.comparison import name_key, spelling_key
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
BROAD = ("country", "type")  # links that say little of who it was
TRUST = "trust"  # among the weights: the walker's exponent in a group's score
FULL_TRUST = 0.5
MAX_VALIDATED = 100  # incidents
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
    path: list[Edge]  # empty if no walk got there
    incidents: int  # that name it
    among: int  # the country's incidents that name a group
    shared: list[str]  # the relations, beyond the BROAD ones, by which some of those are like this one


class EventGraph:
    """A graph whose first nodes are the incidents. The walker sees only a node's kind and degree, so it transfers."""

    def __init__(self, incidents: Sequence[Event], canonical: Canonical) -> None:
        self.names: list[str | int] = list(range(len(incidents)))
        kinds, numbers = [len(RELATIONS)] * len(incidents), {}
        triples: dict[tuple[int, int, int], None] = {}  # in order, since a hub keeps only its first edges
        self._countries = [event.place.country if event.place else None for event in incidents]
        self._activity: dict[str | None, dict[int, set[int]]] = defaultdict(dict)  # a country's groups' incidents
        self._links: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self._having: dict[int, set[int]] = defaultdict(set)
        for head, (event, country) in enumerate(zip(incidents, self._countries, strict=True)):
            for relation, name in _links(event):
                # "Guerrillas" and "the army" are not the same in another country.
                key = (name_key(canonical(name)),) if relation == "organization" else stems_of(spelling_key(name))
                node = (relation, key, country)
                if node not in numbers:
                    numbers[node] = len(self.names)
                    self.names.append(name)
                    kinds.append(RELATIONS.index(relation))
                triples[head, RELATIONS.index(relation), numbers[node]] = None
                self._having[numbers[node]].add(head)
                if relation == "organization":
                    self._activity[country][numbers[node]] = self._having[numbers[node]]
                elif relation not in BROAD:
                    self._links[head].append((relation, numbers[node]))
        edges = np.array([*triples], np.int64).reshape(-1, 3)
        sizes = np.log2(np.bincount(edges[:, 2], minlength=len(kinds)).clip(1)).astype(int).clip(max=_SIZES - 1)
        self.graph = Graph(edges, len(kinds), len(RELATIONS), np.array(kinds) * _SIZES + sizes)

    def predictions(self, weights: Weights, incident: int) -> list[GroupPrediction]:
        """The groups of the incident's country, by how active they are and, as far as it is trusted, by the walker."""
        walks = walker.walk(weights, self.graph, incident, GROUP, CONFIG)
        trust, activity = float(weights.get(TRUST, np.zeros(1))[0]), self._activity[self._countries[incident]]
        scores = {
            node: len(incidents) ** (1 - trust) * (walks.probabilities[node] + 1e-9) ** trust
            for node, incidents in activity.items()
        }
        # As in Laplace's rule of succession, some probability is kept for a group that is not on record.
        known = len(set().union(*activity.values()))
        scale = known / (known + 1) / (sum(scores.values()) or 1)
        return [
            GroupPrediction(
                str(self.names[node]),
                float(scores[node] * scale),
                self._steps(walks.paths.get(node, ())),
                len(activity[node]),
                known,
                sorted(
                    {
                        name
                        for name, other in self._links[incident]
                        if not activity[node].isdisjoint(self._having[other])
                    }
                ),
            )
            for node in sorted(scores, key=lambda node: -scores[node])
        ]

    def _steps(self, path: walker.Path) -> list[Edge]:
        return [Edge(RELATIONS[relation % len(RELATIONS)], self.names[node]) for relation, node in path]


def untrained() -> Weights:
    return walker.untrained(len(RELATIONS), (len(RELATIONS) + 1) * _SIZES, CONFIG, np.random.default_rng(0))


def trained(incidents: Sequence[Event], canonical: Canonical) -> Weights:
    """Train a walker, and trust it only if it clearly beats the groups' activity on the latest incidents."""
    # One incident for each group and day. With more it would learn only to look for a twin.
    distinct = {
        (event.date.end if event.date else datetime.date.min, canonical(group.name)): event
        for event in incidents
        for group in event.named("organization")[:1]
    }
    events = [distinct[key] for key in sorted(distinct)]
    cut = len(events) - min(len(events) // 4, MAX_VALIDATED)
    weights, graph = untrained(), EventGraph(events[:cut], canonical).graph
    walker.train(weights, graph, graph.triples[graph.triples[:, 1] == GROUP], CONFIG, np.random.default_rng(0))
    plain, mixed = (
        np.array(reciprocal_ranks(weights | {TRUST: np.array([trust])}, events[cut:], events[:cut], canonical))
        for trust in (0, FULL_TRUST)
    )
    gains = mixed - plain
    is_better = len(gains) > 1 and gains.mean() > 2 * gains.std() / np.sqrt(len(gains))
    return weights | {TRUST: np.array([FULL_TRUST * is_better], np.float32)}


def reciprocal_ranks(
    weights: Weights, tests: Sequence[Event], known: Sequence[Event], canonical: Canonical
) -> list[float]:
    """For each test with its group hidden, one over the rank at which that group is predicted."""
    graph, ranks = EventGraph([*map(unclaimed, tests), *known], canonical), []
    for incident, test in enumerate(tests):
        right = {canonical(one.name) for one in test.named("organization")}
        found = (
            rank for rank, one in enumerate(graph.predictions(weights, incident), 1) if canonical(one.group) in right
        )
        ranks.append(1 / next(found, np.inf))
    return ranks


def unclaimed(event: Event) -> Event:
    """The event without its group, or any participant whose name would give that away."""
    names = [f" {name_key(name)} " for one in event.named("organization") for name in (one.name, *one.aliases)]
    kept = (one for one in event.participants if not any(name in f" {name_key(one.name)} " for name in names))
    return event.but(participants=tuple(kept))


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
