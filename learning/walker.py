"""MINERVA (Das et al., ICLR 2018): a policy that answers (entity, relation, ?) by walking a graph."""

from dataclasses import dataclass
from typing import NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd.tracer import getval

from learning.graph import Graph
from learning.network import Adam, Array, Weights, columns, dense, layer, relu, rows, table
from learning.policy_gradient import beyond_the_others, log_policy, policy_loss, sample

Path = tuple[tuple[int, int], ...]  # the relation and the entity of each move


@dataclass(frozen=True)
class Settings:
    steps: int = 2
    size: int = 64  # of each vector
    updates: int = 1500
    queries: int = 96  # in an update
    rollouts: int = 8  # of a query
    rate: float = 0.005
    entropy_bonus: float = 0.05
    decay: float = 0.0
    d2: float = 0.1
    floor: float = 0.001
    beam: int = 100


class Walks(NamedTuple):
    """Where one query's walks end."""

    chances: Array  # for each entity, over all paths
    paths: dict[int, Path]  # the likeliest to each entity that was reached, without its stays


class _Beam(NamedTuple):
    log_p: Array
    history: Array
    moves: Array  # walks × steps × (relation, entity)


def untrained(relations: int, labels: int, settings: Settings, random: np.random.Generator) -> Weights:
    """A walker that takes every move with the same chance."""
    size, moves = settings.size, 2 * relations + 1
    return (
        {"queries": table(random, relations, size, 1), "relations": table(random, moves, size, 1)}
        | {"entities": table(random, labels, size, 0.3)}
        | {"starts": table(random, labels, size, 0.3), "aims": table(random, relations, size, 0.3)}
        | {"ends": table(random, size, labels, 0.0)}
        | layer(random, "history", 3 * size, size)
        | layer(random, "hidden", 3 * size, 2 * size)
        | layer(random, "relation_scores", 2 * size, moves, gain=0)
        | layer(random, "entity_scores", 2 * size, labels, gain=0)
    )


def train(weights: Weights, graph: Graph, asked: Array, settings: Settings, random: np.random.Generator) -> None:
    """REINFORCE on the triples `asked`, which are edges of the graph. The reward is 1 for ending at the tail."""
    optimiser = Adam(weights, settings.rate)
    for update in range(settings.updates):
        optimiser.rate = settings.rate * (1 - update / settings.updates)
        batch = random.choice(asked, settings.queries).repeat(settings.rollouts, axis=0)
        optimiser.step(_rollout_loss, graph, batch, settings, random)


def _rollout_loss(
    weights: Weights, graph: Graph, batch: Array, settings: Settings, random: np.random.Generator
) -> Array:
    heads, queries, tails = batch.T
    everyone = np.arange(len(batch))
    other_answers = graph.tails(heads, queries)
    other_answers[everyone, tails] = False

    query = rows(weights["queries"], queries)
    aims = _aims(weights, graph.labels[heads], queries)
    history, came_by, at = query, np.full(len(batch), graph.stay), heads
    decisions = []
    for step in range(1, settings.steps + 1):
        relations, targets, offered = graph.moves(at)
        offered &= ~_is_asked_edge(graph, batch, at, relations, targets)
        if step == settings.steps:  # another right answer would be punished as a wrong one
            offered[:, 1:] &= ~columns(other_answers, targets[:, 1:])
        history = _remember(weights, history, came_by, graph.labels[at])
        log_p = log_policy(
            _scores(weights, history, query, aims * (step == settings.steps), relations, graph.labels[targets]), offered
        )
        if step < settings.steps:
            actions = sample(log_p, random)
            decisions.append((log_p, actions))
            came_by, at = relations[everyone, actions], targets[everyone, actions]

    # The reward of every last move is known, so its mean is taken in place of one sample, which seldom finds the tail.
    rewards = anp.reshape(anp.sum(anp.exp(log_p) * (targets == tails[:, None]), axis=1), (-1, settings.rollouts))
    # Each query's rewards are scaled by their mean, or the queries that it already answers would drown out the rest.
    rewards = rewards / (getval(rewards).mean(axis=1, keepdims=True) + settings.floor)
    advantages = beyond_the_others(getval(rewards)).ravel()
    earlier = sum(policy_loss(log_p, actions, advantages, settings.entropy_bonus) for log_p, actions in decisions)
    # Without the decay it learns the training triples by heart, in place of paths that hold for others.
    by_heart = (
        anp.sum(weights["entities"] ** 2) * 0.01
        + anp.sum(weights["entity_scores"] ** 2)
        + settings.d2 * sum(anp.sum(weights[n] ** 2) for n in ("starts", "aims", "ends"))
    )
    return earlier - anp.sum(rewards) / len(batch) + settings.decay * by_heart


def _is_asked_edge(graph: Graph, batch: Array, at: Array, relations: Array, targets: Array) -> Array:
    head, relation, tail = batch.T[:, :, None]
    forwards = (at[:, None] == head) & (relations == relation) & (targets == tail)
    return forwards | (at[:, None] == tail) & (relations == relation + graph.relations) & (targets == head)


def _aims(weights: Weights, start_labels: Array, queries: Array) -> Array:
    """A score for each label that depends only on the query and its start."""
    return anp.dot(rows(weights["starts"], start_labels) * rows(weights["aims"], queries), weights["ends"])


def _remember(weights: Weights, history: Array, came_by: Array, labels: Array) -> Array:
    seen = [history, rows(weights["relations"], came_by), rows(weights["entities"], labels)]
    return anp.tanh(dense(weights, "history", anp.concatenate(seen, axis=1)))


def _scores(weights: Weights, history: Array, query: Array, aims: Array, relations: Array, labels: Array) -> Array:
    """A move's score is its relation's plus its target's, so the cost does not grow with vectors for each edge."""
    hidden = relu(dense(weights, "hidden", anp.concatenate([history, query, history * query], axis=1)))
    by_relation, by_label = dense(weights, "relation_scores", hidden), dense(weights, "entity_scores", hidden)
    return columns(by_relation, relations) + columns(by_label + aims, labels)


def walk(weights: Weights, graph: Graph, start: int, relation: int, settings: Settings) -> Walks:
    """Beam search. The last step is not pruned, so that every entity within reach of the beam gets a path."""
    query = weights["queries"][[relation]]
    aims = _aims(weights, graph.labels[[start]], np.array([relation]))
    known = graph.tails(np.array([start]), np.array([relation]))[0]
    beam = _Beam(np.zeros(1), query, np.array([[[graph.stay, start]]]))
    for step in range(settings.steps):
        came_by, at = beam.moves[:, -1].T
        relations, targets, offered = graph.moves(at)
        if step == settings.steps - 1:  # as in training, the search is for answers that the graph lacks
            offered[:, 1:] &= ~known[targets[:, 1:]]
        history = _remember(weights, beam.history, came_by, graph.labels[at])
        scores = _scores(
            weights,
            history,
            query.repeat(len(at), axis=0),
            aims * (step == settings.steps - 1),
            relations,
            graph.labels[targets],
        )
        log_p = (beam.log_p[:, None] + log_policy(scores, offered))[offered]
        best = np.argsort(-log_p)[: settings.beam if step < settings.steps - 1 else None]
        parents = np.nonzero(offered)[0][best]
        taken = np.stack([relations[offered][best], targets[offered][best]], axis=1)
        beam = _Beam(log_p[best], history[parents], np.concatenate([beam.moves[parents], taken[:, None]], axis=1))

    ends = beam.moves[:, -1, 1]
    reached, likeliest = np.unique(ends, return_index=True)
    paths = [tuple((kind, to) for kind, to in moves if kind != graph.stay) for moves in beam.moves[likeliest].tolist()]
    return Walks(np.bincount(ends, np.exp(beam.log_p), graph.entities), dict(zip(reached.tolist(), paths, strict=True)))
