"""MINERVA (Das et al., ICLR 2018): a policy that answers (entity, relation, ?) by walking a graph."""

from dataclasses import dataclass
from typing import NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd.tracer import getval

from learning.graph import Graph
from learning.network import Adam, Array, Weights, columns, dense, layer, random_matrix, relu, rows, scatter_add
from learning.policy_gradient import leave_one_out_advantages, log_softmax, policy_loss, sample

Path = tuple[tuple[int, int], ...]  # the relation and the entity of each move


@dataclass(frozen=True)
class WalkerConfig:
    steps: int = 2
    size: int = 64  # of each vector
    updates: int = 1500
    queries: int = 128  # in an update
    rollouts: int = 4  # of a query
    learning_rate: float = 0.02
    entropy_bonus: float = 0.02
    l2: float = 0.02
    floor: float = 1e-4  # added to the mean that a query's rewards are divided by
    beam: int = 100


class Walks(NamedTuple):
    """Where one query's walks end."""

    probabilities: Array  # for each entity, over all paths
    paths: dict[int, Path]  # the likeliest to each entity that was reached, without its stays


class _Walkers(NamedTuple):
    """Each array has an entry for each walker, but `histories` has one for each `parent`."""

    query: Array
    at: Array
    came_by: Array
    histories: Array
    parent: Array


class _Step(NamedTuple):
    """The moves that are open to each walker."""

    query: Array
    history: Array
    relations: Array
    targets: Array
    mask: Array
    log_p: Array

    def followed(self, parents: Array, actions: Array) -> _Walkers:
        taken = parents, actions
        return _Walkers(self.query[parents], self.targets[taken], self.relations[taken], self.history, parents)


def untrained(relations: int, labels: int, config: WalkerConfig, rng: np.random.Generator) -> Weights:
    """Initial weights, with which the walker takes every move with the same probability."""
    size, moves = config.size, 2 * relations + 1
    return (
        {"queries": random_matrix(rng, relations, size, 1), "relations": random_matrix(rng, moves, size, 1)}
        | {"entities": random_matrix(rng, labels, size, 0.3), "links": np.zeros((relations, moves), np.float32)}
        | layer(rng, "history", 3 * size, size)
        | layer(rng, "hidden", 3 * size, 2 * size)
        | layer(rng, "relation_scores", 2 * size, moves, gain=0)
        | layer(rng, "entity_scores", 2 * size, labels, gain=0)
    )


def train(weights: Weights, graph: Graph, asked: Array, config: WalkerConfig, rng: np.random.Generator) -> None:
    """REINFORCE on the triples `asked`, each with its own edge hidden. The reward is 1 for ending at the tail."""
    optimiser = Adam(weights, config.learning_rate)
    for update in range(config.updates):
        optimiser.learning_rate = config.learning_rate * (1 - update / config.updates)
        optimiser.step(_rollout_loss, graph, rng.choice(asked, config.queries), config, rng)


def _rollout_loss(
    weights: Weights, graph: Graph, asked: Array, config: WalkerConfig, rng: np.random.Generator
) -> Array:
    policy = _Policy(weights, graph, asked)
    walkers, decisions = policy.start(), []
    for steps_taken in range(config.steps - 1):
        step = policy.step(walkers, is_last=False)
        parents = np.arange(len(walkers.at)).repeat(config.rollouts if steps_taken == 0 else 1)
        log_p = rows(step.log_p, parents)
        decisions.append((log_p, sample(log_p, rng)))
        walkers = step.followed(parents, decisions[-1][1])

    # The reward of every last move is known, so its mean is taken in place of one sample, which seldom finds the tail.
    last = policy.step(walkers, is_last=True)
    rewards = anp.sum(anp.exp(last.log_p) * (last.targets == asked[walkers.query, 2:]), axis=1)
    rewards = anp.reshape(rewards, (-1, config.rollouts))
    # Each query's rewards are scaled by their mean, or the queries that it already answers would drown out the rest.
    rewards = rewards / (getval(rewards).mean(axis=1, keepdims=True) + config.floor)
    advantages = leave_one_out_advantages(getval(rewards)).ravel()
    loss = sum(policy_loss(log_p, actions, advantages, config.entropy_bonus) for log_p, actions in decisions)
    # Without the L2 penalty it learns the training triples by heart, in place of paths that hold for others.
    penalty = anp.sum(weights["entity_scores"] ** 2) + 0.01 * anp.sum(weights["entities"] ** 2)
    return loss - anp.sum(rewards) / len(walkers.at) + config.l2 * penalty


def walk(weights: Weights, graph: Graph, start: int, relation: int, config: WalkerConfig) -> Walks:
    """Beam search for tails that the graph lacks. The last step is not pruned, so each one in reach gets a path."""
    policy = _Policy(weights, graph, np.array([[start, relation, -1]]))
    walkers, log_p, moves = policy.start(), np.zeros(1), np.zeros((1, 0, 2), int)
    for steps_left in reversed(range(config.steps)):
        step = policy.step(walkers, is_last=not steps_left)
        parents, actions = np.nonzero(step.mask)
        log_p = log_p[parents] + step.log_p[parents, actions]
        best = np.argsort(-log_p, kind="stable")[: config.beam if steps_left else None]
        walkers, log_p = step.followed(parents[best], actions[best]), log_p[best]
        moves = np.hstack([moves[parents[best]], np.stack([walkers.came_by, walkers.at], axis=1)[:, None]])

    reached, likeliest = np.unique(walkers.at, return_index=True)
    paths = [tuple((kind, to) for kind, to in path if kind != graph.stay) for path in moves[likeliest].tolist()]
    return Walks(
        np.bincount(walkers.at, np.exp(log_p), graph.entities), dict(zip(reached.tolist(), paths, strict=True))
    )


class _Policy:
    """The network, on a batch of triples whose own edges are hidden."""

    def __init__(self, weights: Weights, graph: Graph, asked: Array) -> None:
        self.weights, self.graph, self.asked = weights, graph, asked
        self.queries = rows(weights["queries"], asked[:, 1])
        # Ending at another right answer would be punished as a mistake, so it is not offered.
        self.other_answers = graph.tails(asked[:, 0], asked[:, 1]) & (np.arange(graph.entities) != asked[:, 2:])
        # A walker remembers the edges that it saw from its start, and how they bear on each entity being the answer.
        relations, targets, mask = self._moves(np.arange(len(asked)), asked[:, 0])
        links = columns(rows(weights["links"], asked[:, 1]), relations) * mask
        self.seen_from_start = scatter_add(links, targets, graph.entities)

    def start(self) -> _Walkers:
        everyone = np.arange(len(self.asked))
        return _Walkers(everyone, self.asked[:, 0], np.full_like(everyone, self.graph.stay), self.queries, everyone)

    def step(self, walkers: _Walkers, is_last: bool) -> _Step:
        weights, labels, query = self.weights, self.graph.labels, rows(self.queries, walkers.query)
        here = [rows(weights["relations"], walkers.came_by), rows(weights["entities"], labels[walkers.at])]
        history = anp.concatenate([rows(walkers.histories, walkers.parent), *here], axis=1)
        history = anp.tanh(dense(weights, "history", history))
        hidden = relu(dense(weights, "hidden", anp.concatenate([history, query, history * query], axis=1)))
        # A move's score is its relation's plus its target's, so that no vector has to be built for each edge.
        relations, targets, mask = self._moves(walkers.query, walkers.at)
        scores = columns(dense(weights, "relation_scores", hidden), relations)
        scores = scores + columns(dense(weights, "entity_scores", hidden), labels[targets])
        if is_last:
            scores = scores + columns(rows(self.seen_from_start, walkers.query), targets)
            mask[:, 1:] &= ~columns(self.other_answers[walkers.query], targets[:, 1:])
        return _Step(walkers.query, history, relations, targets, mask, log_softmax(scores, mask))

    def _moves(self, query: Array, at: Array) -> tuple[Array, Array, Array]:
        relations, targets, real = self.graph.moves(at)
        head, relation, tail = self.asked[query].T[:, :, None]
        forwards = (at[:, None] == head) & (relations == relation) & (targets == tail)
        backwards = (at[:, None] == tail) & (relations == relation + self.graph.relations) & (targets == head)
        return relations, targets, real & ~forwards & ~backwards
