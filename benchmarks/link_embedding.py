"""ComplEx (Trouillon et al., 2016), to rerank the entities that a walker reaches.

It is trained one-to-all with inverse relations and the N3 penalty (Lacroix et al., 2018), and also to predict the
relation between two entities (Chen et al., 2021).
"""

from dataclasses import dataclass

import autograd.numpy as anp
import numpy as np

from learning.graph import Graph, inverted
from learning.network import Adam, Array, Weights, random_matrix, rows
from learning.policy_gradient import log_prob, log_softmax
from learning.walker import Walks

Complex = tuple[Array, Array]  # the real and imaginary parts


@dataclass(frozen=True)
class ComplExConfig:
    rank: int = 100
    updates: int = 1500
    batch: int = 256
    learning_rate: float = 0.02
    n3: float = 0.015
    relation_weight: float = 0.25
    walker_weight: float = 0.2  # in reranking


def train(graph: Graph, config: ComplExConfig, rng: np.random.Generator) -> Weights:
    counts = {"entities": graph.entities, "relations": 2 * graph.relations}
    weights = {
        f"{name}_{part}": random_matrix(rng, count, config.rank, 0.01)
        for name, count in counts.items()
        for part in ("real", "imaginary")
    }
    triples = np.concatenate([graph.triples, inverted(graph.triples, graph.relations)])
    optimiser = Adam(weights, config.learning_rate)
    for update in range(config.updates):
        optimiser.learning_rate = config.learning_rate * (1 - update / config.updates)
        optimiser.step(_loss, rng.choice(triples, config.batch), config)
    return weights


def tail_scores(weights: Weights, heads: Array, relations: Array) -> Array:
    """For each query, a score for each entity."""
    query = _times(_vectors(weights, "entities", heads), _vectors(weights, "relations", relations))
    return _against_all(weights, "entities", query)


def rerank(weights: Weights, start: int, relation: int, walks: Walks, config: ComplExConfig) -> Array:
    """A score for each entity. One that no walk reached has no path to show, and comes last."""
    scores = tail_scores(weights, np.array([start]), np.array([relation]))[0]
    return np.where(
        walks.probabilities > 0, scores + config.walker_weight * np.log(walks.probabilities + 1e-4), -np.inf
    )


def _loss(weights: Weights, batch: Array, config: ComplExConfig) -> Array:
    heads, relations, tails = batch.T
    head, tail = _vectors(weights, "entities", heads), _vectors(weights, "entities", tails)
    which_tail = _against_all(weights, "entities", _times(head, _vectors(weights, "relations", relations)))
    which_relation = _against_all(weights, "relations", _times((head[0], -head[1]), tail))
    fit = log_prob(log_softmax(which_tail), tails)
    fit = fit + config.relation_weight * log_prob(log_softmax(which_relation), relations)
    penalty = _n3(weights, "entities", np.concatenate([heads, tails])) + _n3(weights, "relations", relations)
    return (config.n3 * penalty - anp.sum(fit)) / len(batch)


def _vectors(weights: Weights, name: str, indexes: Array) -> Complex:
    return rows(weights[f"{name}_real"], indexes), rows(weights[f"{name}_imaginary"], indexes)


def _times(one: Complex, other: Complex) -> Complex:
    return one[0] * other[0] - one[1] * other[1], one[0] * other[1] + one[1] * other[0]


def _against_all(weights: Weights, name: str, query: Complex) -> Array:
    return anp.dot(query[0], weights[f"{name}_real"].T) + anp.dot(query[1], weights[f"{name}_imaginary"].T)


def _n3(weights: Weights, name: str, indexes: Array) -> Array:
    real, imaginary = weights[f"{name}_real"], weights[f"{name}_imaginary"]
    uses = np.bincount(indexes, minlength=len(real)).astype(np.float32)
    squares = real * real + imaginary * imaginary + 1e-12
    return anp.sum(uses[:, None] * squares * anp.sqrt(squares))
