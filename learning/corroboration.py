"""An agent that expands a query and reconciles what the results say (Taniguchi, Miura and Ohkuma, 2018).

At each step it picks a term, reads the next result of the query with that term, and decides: take one of the result's
values, take all, reject it, or stop. A result from which one value was taken can be read again. It learns by
advantage actor-critic, on many episodes at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import autograd.numpy as anp
import numpy as np

from learning.network import Adam, Array, Weights
from learning.policy_gradient import critic_loss, discounted_returns, log_softmax, policy_loss, sample, score, scorer

TAKE_ALL, REJECT, STOP = range(3)  # then one decision for each field
_KINDS = 3
STEPS = 8
SOURCE = 0  # among a case's documents


class Case(NamedTuple):
    """A source document and all that its queries can retrieve. Several cases of one shape stack into one."""

    values: Array  # documents × fields × features. The first feature is the confidence in the value
    names: Array  # documents × fields: equal for equal values, and 0 for an unknown one
    credit: Array  # documents × fields: what the value adds to accuracy. Only training reads it
    terms: Array  # terms × features
    results: Array  # terms × ranks: documents, padded with SOURCE

    @classmethod
    def stacked(cls, cases: Sequence[Self]) -> Self:
        return cls(*map(np.stack, zip(*cases, strict=True)))

    def accuracy(self, chosen_documents: Array) -> Array:
        """The accuracy of each stacked case, given the document that each field's value is from."""
        return np.take_along_axis(self.credit, chosen_documents[:, None], axis=1).sum(axis=(1, 2))


@dataclass(frozen=True)
class CorroborationConfig:
    updates: int = 200
    episodes: int = 256  # in parallel
    hidden: int = 16
    learning_rate: float = 0.03
    gamma: float = 0.5
    entropy_bonus: float = 0.002
    step_cost: float = 0.001
    l2: float = 0.00003  # of the weights, towards those that it starts with


class _Step(NamedTuple):
    running: Array
    state: Array
    terms: Array
    terms_mask: Array
    term: Array
    decisions: Array
    decisions_mask: Array
    decision: Array
    reward: Array


class _Episodes:
    """A vectorised environment: one episode for each case."""

    def __init__(self, cases: Case) -> None:
        self.cases = cases
        count, documents, fields = cases.names.shape
        self.each, self.fields = np.arange(count), np.arange(fields)
        self.chosen_documents = np.full((count, fields), SOURCE)
        self.closed = np.tile(np.arange(documents) == SOURCE, (count, 1))
        self.running = np.ones(count, bool)
        self.steps = 0

    def current(self, array: Array) -> Array:
        return array[self.each[:, None], self.chosen_documents, self.fields]

    def state(self) -> Array:
        progress = np.full(len(self.each), self.steps / STEPS), (self.closed.sum(axis=1) - 1) / STEPS
        parts = self.current(self.cases.values)[..., 0], self.current(self.cases.names) == 0, *progress
        return np.column_stack(parts).astype(np.float32)

    def unread(self) -> Array:
        """A mask, episodes × terms × ranks, of the results that can still be read."""
        return ~self.closed[self.each[:, None, None], self.cases.results]

    def terms(self, state: Array) -> tuple[Array, Array]:
        """Each term beside the state, and whether it has a result left."""
        unread = self.unread()
        states = np.repeat(state[:, None], unread.shape[1], axis=1)
        depth = unread.argmax(axis=-1, keepdims=True) / unread.shape[-1]
        return np.concatenate([self.cases.terms, depth, states], axis=-1, dtype=np.float32), unread.any(axis=-1)

    def retrieve(self, term: Array) -> Array:
        return self.cases.results[self.each, term, self.unread()[self.each, term].argmax(axis=-1)]

    def decisions(self, document: Array) -> tuple[Array, Array]:
        """Each decision, as the values that it would give up and take, and whether it can be made."""
        new, old = self.cases.values[self.each, document], self.current(self.cases.values)
        names, held = self.cases.names[self.each, document], self.current(self.cases.names)
        differs = (names != 0) & (names != held)
        agreement = np.repeat(((names != 0) & ~differs).mean(axis=1)[:, None], len(self.fields), axis=1)
        ones = np.concatenate([new - old, new, np.dstack([held == 0, agreement])], axis=-1, dtype=np.float32)
        ones *= differs[..., None]
        general = np.zeros((len(ones), _KINDS, ones.shape[-1]), np.float32)
        general[:, TAKE_ALL] = ones.sum(axis=1) / np.maximum(differs.sum(axis=1, keepdims=True), 1)
        swaps = np.concatenate([general, ones], axis=1)
        kinds = np.broadcast_to(np.eye(swaps.shape[1], dtype=np.float32), (*swaps.shape[:2], swaps.shape[1]))
        mask = np.column_stack([differs.sum(axis=1) > 1, np.ones((len(ones), 2), bool), differs])
        return np.concatenate([swaps, kinds], axis=-1), mask

    def decide(self, document: Array, decision: Array, mask: Array) -> None:
        chosen = (decision[:, None] == TAKE_ALL) | (decision[:, None] == self.fields + _KINDS)
        self.chosen_documents = np.where(
            chosen & mask[:, _KINDS:] & self.running[:, None], document[:, None], self.chosen_documents
        )
        self.closed[self.each, document] |= decision < _KINDS
        self.running = self.running & (decision != STOP)
        self.steps += 1


def reconcile(weights: Weights, cases: Case) -> Array:
    """For each case and field, the document whose value the agent ends with."""
    return _rollout(weights, cases, None)[0]


def train(cases: Case, seed: int, config: CorroborationConfig = CorroborationConfig()) -> Weights:
    rng = np.random.default_rng(seed)
    start = _initial_weights(cases, rng, config.hidden)
    weights = {name: values.copy() for name, values in start.items()}
    optimiser = Adam(weights, config.learning_rate)
    for update in range(config.updates):
        drawn = rng.integers(len(cases.names), size=config.episodes)
        steps = _rollout(weights, Case(*(array[drawn] for array in cases)), rng)[1]
        if not steps:
            continue
        batch = _Step(*map(np.stack, zip(*steps, strict=True)))
        returns = discounted_returns((batch.reward - config.step_cost) * batch.running, config.gamma)
        optimiser.learning_rate = config.learning_rate * (1 - update / config.updates)
        taken = _Step(*(array[batch.running] for array in batch))
        optimiser.step(_loss, start, taken, returns[batch.running], config)
    return weights


def _initial_weights(cases: Case, rng: np.random.Generator, hidden: int) -> Weights:
    """Weights that act as a confidence rule, which the agent stays for fields that it is never taught."""
    episodes = _Episodes(cases)
    state = episodes.state()
    decisions = episodes.decisions(cases.results[:, 0, 0])[0].shape[-1]
    weights = (
        scorer(rng, "term", episodes.terms(state)[0].shape[-1], hidden)
        | scorer(rng, "decision", decisions, hidden)
        | scorer(rng, "critic", state.shape[-1], hidden)
    )
    weights["decision"][0] = 4
    weights["decision"][-len(episodes.fields) - _KINDS + STOP] = -1
    return weights


def _rollout(weights: Weights, cases: Case, rng: np.random.Generator | None) -> tuple[Array, list[_Step]]:
    """Play one episode of each case: sampling the actions, or greedily if there is no generator."""

    def choose(policy: str, features: Array, mask: Array) -> Array:
        log_p = log_softmax(score(weights, policy, features), mask)
        return sample(log_p, rng) if rng else log_p.argmax(axis=-1)

    episodes, steps = _Episodes(cases), []
    for _ in range(STEPS):
        state = episodes.state()
        terms, terms_mask = episodes.terms(state)
        episodes.running = running = episodes.running & terms_mask.any(axis=1)
        if not running.any():
            break
        term = choose("term", terms, terms_mask)
        document = episodes.retrieve(term)
        decisions, mask = episodes.decisions(document)
        decision = choose("decision", decisions, mask)
        before = cases.accuracy(episodes.chosen_documents)
        episodes.decide(document, decision, mask)
        gain = cases.accuracy(episodes.chosen_documents) - before
        steps.append(_Step(running, state, terms, terms_mask, term, decisions, mask, decision, gain))
    return episodes.chosen_documents, steps


def _loss(weights: Weights, start: Weights, steps: _Step, returns: Array, config: CorroborationConfig) -> Array:
    loss, advantages = critic_loss(score(weights, "critic", steps.state), returns)
    for policy, features, mask, actions in (
        ("term", steps.terms, steps.terms_mask, steps.term),
        ("decision", steps.decisions, steps.decisions_mask, steps.decision),
    ):
        log_p = log_softmax(score(weights, policy, features), mask)
        loss = loss + policy_loss(log_p, actions, advantages, config.entropy_bonus)
    return loss + config.l2 * sum(anp.sum((weights[name] - start[name]) ** 2) for name in weights)
