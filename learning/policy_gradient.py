"""REINFORCE (Williams, 1992) and advantage actor-critic, on batches of parallel episodes.

The last axis of a policy's output runs over actions. Episodes that are offered different numbers of actions are padded
to one width, and `offered` says which are real.
"""

from collections.abc import Sequence

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval

from learning.network import Array, Weights, columns, dense, layer

_NEVER = np.float32(-1e4)  # finite, so that probability times log-probability is 0 and not NaN


def padded(candidates: Sequence[Array]) -> tuple[Array, Array]:
    """Each episode's candidates × features as one array of episodes × candidates × features, and `offered`."""
    counts = np.array([len(features) for features in candidates])
    offered = np.arange(counts.max()) < counts[:, None]
    batch = np.zeros((*offered.shape, len(candidates[0][0])), np.float32)
    batch[offered] = np.concatenate(candidates)
    return batch, offered


def scorer(random: np.random.Generator, name: str, features: int, hidden: int) -> Weights:
    """The weights that `score` reads. All scores start at 0, unless the caller sets the linear weights, `name`."""
    return (
        {name: np.zeros(features, np.float32)}
        | layer(random, f"{name}_hidden", features, hidden)
        | layer(random, f"{name}_out", hidden, 1, gain=0)
    )


def score(weights: Weights, name: str, features: Array) -> Array:
    """One number for each vector of features: linear, plus a hidden layer. It serves as an actor or as a critic."""
    hidden = anp.tanh(dense(weights, f"{name}_hidden", features))
    return anp.sum(features * weights[name], axis=-1) + anp.sum(dense(weights, f"{name}_out", hidden), axis=-1)


@primitive
def log_policy(scores: Array, offered: Array = True) -> Array:
    """The logarithm of a softmax over the offered actions."""
    shifted = np.where(offered, scores, _NEVER)
    shifted -= shifted.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


defvjp(log_policy, lambda log_p, *_: lambda outer: outer - np.exp(log_p) * outer.sum(axis=-1, keepdims=True))


def sample(log_p: Array, random: np.random.Generator) -> Array:
    """One action for each episode."""
    cumulative = np.exp(getval(log_p)).cumsum(axis=-1)
    lots = (1 - random.random((*cumulative.shape[:-1], 1), np.float32)) * cumulative[..., -1:]
    return (cumulative >= lots).argmax(axis=-1)


def log_chance(log_p: Array, actions: Array) -> Array:
    """The log-probability of the action that each episode took."""
    taken = columns(anp.reshape(log_p, (-1, log_p.shape[-1])), actions.reshape(-1, 1))
    return anp.reshape(taken, actions.shape)


@primitive
def entropy(log_p: Array) -> Array:
    return -(np.exp(log_p) * log_p).sum(axis=-1)


defvjp(entropy, lambda _, log_p: lambda outer: -outer[..., None] * np.exp(log_p) * (log_p + 1))


def policy_loss(log_p: Array, actions: Array, advantages: Array, entropy_bonus: float) -> Array:
    """Its gradient is the policy gradient of a batch of decisions. The bonus keeps the policy trying other actions."""
    gain = log_chance(log_p, actions) * advantages.astype(np.float32) + entropy_bonus * entropy(log_p)
    return -anp.sum(gain) / actions.size


def beyond_the_others(rewards: Array) -> Array:
    """Advantages for tries at one task, along the last axis: the baseline of each is the mean of the rest."""
    tries = rewards.shape[-1]
    return (rewards - rewards.mean(axis=-1, keepdims=True)) * tries / (tries - 1)


def discounted_returns(rewards: Array, gamma: float) -> Array:
    """For rewards of steps × episodes, 0 once an episode has ended: what was still to come at each step."""
    returns = np.array(rewards, np.float32)
    for step in reversed(range(len(returns) - 1)):
        returns[step] += gamma * returns[step + 1]
    return returns


def critic_loss(values: Array, returns: Array) -> tuple[Array, Array]:
    """The loss that teaches a critic the returns, and the advantages over it that `policy_loss` takes."""
    return anp.sum((values - returns) ** 2) / (2 * returns.size), returns - getval(values)
