"""A knowledge graph, laid out so that many walks can take a step at once."""

import numpy as np

from learning.network import Array

MAX_EDGES = 400  # from one entity. A hub keeps its first


class Graph:
    """Row e of `relation` and `target` lists the moves from entity e: to stay, then along each edge either way.

    Of n relations, r + n is the inverse of r, and 2n is staying.
    """

    def __init__(self, triples: Array, entities: int, relations: int, labels: Array | None = None) -> None:
        """Build the adjacency arrays from `triples`, which has rows of head, relation and tail.

        A walker knows an entity only by its label, which is by default its own number. With labels that entities
        share, such as their kind, a walker trained on one graph can walk another.
        """
        self.triples, self.entities, self.relations = triples, entities, relations
        self.labels = np.arange(entities) if labels is None else labels
        self.stay = 2 * relations

        everyone = np.arange(entities)
        stays = np.stack([everyone, np.full(entities, self.stay), everyone], axis=1)
        moves = np.concatenate([stays, triples, inverted(triples, relations)])
        heads, kinds, tails = moves[moves[:, 0].argsort(kind="stable")].T
        slots = np.arange(len(heads)) - heads.searchsorted(heads)
        kept = slots < MAX_EDGES
        self.degree = np.bincount(heads[kept])
        self.relation, self.target = np.zeros((2, entities, self.degree.max()), np.int32)
        self.relation[heads[kept], slots[kept]] = kinds[kept]
        self.target[heads[kept], slots[kept]] = tails[kept]

    def moves(self, at: Array) -> tuple[Array, Array, Array]:
        """The relations and targets of the moves from each of these entities, and which are not padding."""
        width = self.degree[at].max()
        return self.relation[at, :width], self.target[at, :width], np.arange(width) < self.degree[at, None]

    def tails(self, heads: Array, relations: Array) -> Array:
        """For each query, whether each entity is a known answer."""
        kinds, targets, real = self.moves(heads)
        queries, slots = np.nonzero(real & (kinds == relations[:, None]))
        known = np.zeros((len(heads), self.entities), bool)
        known[queries, targets[queries, slots]] = True
        return known


def inverted(triples: Array, relations: int) -> Array:
    return triples[:, ::-1] + [0, relations, 0]
