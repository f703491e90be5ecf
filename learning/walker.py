"""MINERVA (Das et al., ICLR 2018): a policy that answers (entity, relation, ?) by walking a graph."""

from dataclasses import dataclass
from typing import NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd.tracer import getval

from learning.graph import Graph
from learning.network import Adam, Array, Weights, columns, dense, into_columns, layer, relu, rows, table
from learning.policy_gradient import beyond_the_others, log_policy, policy_loss, sample

Path = tuple[tuple[int, int], ...]  # the relation and the entity of each move


@dataclass(frozen=True)
class WalkerConfig:
    steps: int = 2
    size: int = 64  # of each vector
    updates: int = 1500
    queries: int = 128  # in an update
    rollouts: int = 4  # of a query
    rate: float = 0.02
    entropy_bonus: float = 0.02
    decay: float = 0.02
    floor: float = 1e-4  # added to the mean that a query's rewards are divided by
    beam: int = 100


class Walks(NamedTuple):
    """Where one query's walks end."""

    chances: Array  # for each entity, over all paths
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
    offered: Array
    log_p: Array

    def followed(self, parents: Array, actions: Array) -> _Walkers:
        taken = parents, actions
        return _Walkers(self.query[parents], self.targets[taken], self.relations[taken], self.history, parents)


def untrained(relations: int, labels: int, settings: WalkerConfig, random: np.random.Generator) -> Weights:
    """A walker that takes every move with the same chance."""
    size, moves = settings.size, 2 * relations + 1
    return (
        {"queries": table(random, relations, size, 1), "relations": table(random, moves, size, 1)}
        | {"entities": table(random, labels, size, 0.3), "links": np.zeros((relations, moves), np.float32)}
        | layer(random, "history", 3 * size, size)
        | layer(random, "hidden", 3 * size, 2 * size)
        | layer(random, "relation_scores", 2 * size, moves, gain=0)
        | layer(random, "entity_scores", 2 * size, labels, gain=0)
    )


def train(weights: Weights, graph: Graph, asked: Array, settings: WalkerConfig, random: np.random.Generator) -> None:
    """REINFORCE on the triples `asked`, each with its own edge hidden. The reward is 1 for ending at the tail."""
    optimiser = Adam(weights, settings.rate)
    for update in range(settings.updates):
        optimiser.rate = settings.rate * (1 - update / settings.updates)
        optimiser.step(_rollout_loss, graph, random.choice(asked, settings.queries), settings, random)


def _rollout_loss(
    weights: Weights, graph: Graph, asked: Array, settings: WalkerConfig, random: np.random.Generator
) -> Array:
    policy = _Policy(weights, graph, asked)
    walkers, decisions = policy.start(), []
    for steps_taken in range(settings.steps - 1):
        step = policy.step(walkers, is_last=False)
        parents = np.arange(len(walkers.at)).repeat(settings.rollouts if steps_taken == 0 else 1)
        log_p = rows(step.log_p, parents)
        decisions.append((log_p, sample(log_p, random)))
        walkers = step.followed(parents, decisions[-1][1])

    # The reward of every last move is known, so its mean is taken in place of one sample, which seldom finds the tail.
    last = policy.step(walkers, is_last=True)
    rewards = anp.sum(anp.exp(last.log_p) * (last.targets == asked[walkers.query, 2:]), axis=1)
    rewards = anp.reshape(rewards, (-1, settings.rollouts))
    # Each query's rewards are scaled by their mean, or the queries that it already answers would drown out the rest.
    rewards = rewards / (getval(rewards).mean(axis=1, keepdims=True) + settings.floor)
    advantages = beyond_the_others(getval(rewards)).ravel()
    loss = sum(policy_loss(log_p, actions, advantages, settings.entropy_bonus) for log_p, actions in decisions)
    # Without the decay it learns the training triples by heart, in place of paths that hold for others.
    by_heart = anp.sum(weights["entity_scores"] ** 2) + 0.01 * anp.sum(weights["entities"] ** 2)
    return loss - anp.sum(rewards) / len(walkers.at) + settings.decay * by_heart


def walk(weights: Weights, graph: Graph, start: int, relation: int, settings: WalkerConfig) -> Walks:
    """Beam search for tails that the graph lacks. The last step is not pruned, so each one in reach gets a path."""
    policy = _Policy(weights, graph, np.array([[start, relation, -1]]))
    walkers, log_p, moves = policy.start(), np.zeros(1), np.zeros((1, 0, 2), int)
    for steps_left in reversed(range(settings.steps)):
        step = policy.step(walkers, is_last=not steps_left)
        parents, actions = np.nonzero(step.offered)
        log_p = log_p[parents] + step.log_p[parents, actions]
        best = np.argsort(-log_p, kind="stable")[: settings.beam if steps_left else None]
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
        relations, targets, offered = self._moves(np.arange(len(asked)), asked[:, 0])
        links = columns(rows(weights["links"], asked[:, 1]), relations) * offered
        self.seen_from_start = into_columns(links, targets, graph.entities)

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
        relations, targets, offered = self._moves(walkers.query, walkers.at)
        scores = columns(dense(weights, "relation_scores", hidden), relations)
        scores = scores + columns(dense(weights, "entity_scores", hidden), labels[targets])
        if is_last:
            scores = scores + columns(rows(self.seen_from_start, walkers.query), targets)
            offered[:, 1:] &= ~columns(self.other_answers[walkers.query], targets[:, 1:])
        return _Step(walkers.query, history, relations, targets, offered, log_policy(scores, offered))

    def _moves(self, query: Array, at: Array) -> tuple[Array, Array, Array]:
        relations, targets, real = self.graph.moves(at)
        head, relation, tail = self.asked[query].T[:, :, None]
        forwards = (at[:, None] == head) & (relations == relation) & (targets == tail)
        backwards = (at[:, None] == tail) & (relations == relation + self.graph.relations) & (targets == head)
        return relations, targets, real & ~forwards & ~backwards
