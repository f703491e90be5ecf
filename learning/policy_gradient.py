"""REINFORCE (Williams, 1992) and advantage actor-critic, on batches of parallel episodes.

The last axis of a policy's output runs over actions. Episodes that are offered different numbers of actions are padded
to one width, and `mask` says which are on offer.
"""

from collections.abc import Sequence

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval

from learning.network import Array, Weights, columns, dense, layer

_NEVER = np.float32(-1e4)  # finite, so that probability times log-probability is 0 and not NaN


def padded(candidates: Sequence[Array]) -> tuple[Array, Array]:
    """Pad each episode's candidates × features into one array of episodes × candidates × features, and its mask."""
    counts = np.array([len(features) for features in candidates])
    mask = np.arange(counts.max()) < counts[:, None]
    batch = np.zeros((*mask.shape, len(candidates[0][0])), np.float32)
    batch[mask] = np.concatenate(candidates)
    return batch, mask


def scorer(rng: np.random.Generator, name: str, features: int, hidden: int) -> Weights:
    """Initialise the weights that `score` reads. Scores start at 0, unless the caller sets the linear weights."""
    return (
        {name: np.zeros(features, np.float32)}
        | layer(rng, f"{name}_hidden", features, hidden)
        | layer(rng, f"{name}_out", hidden, 1, gain=0)
    )


def score(weights: Weights, name: str, features: Array) -> Array:
    """One number for each vector of features: linear, plus a hidden layer. It serves as an actor or as a critic."""
    hidden = anp.tanh(dense(weights, f"{name}_hidden", features))
    return anp.sum(features * weights[name], axis=-1) + anp.sum(dense(weights, f"{name}_out", hidden), axis=-1)


@primitive
def log_softmax(scores: Array, mask: Array = True) -> Array:
    """The logarithm of a softmax over the actions that the mask allows."""
    shifted = np.where(mask, scores, _NEVER)
    shifted -= shifted.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


defvjp(log_softmax, lambda log_p, *_: lambda outer: outer - np.exp(log_p) * outer.sum(axis=-1, keepdims=True))


def sample(log_p: Array, rng: np.random.Generator) -> Array:
    """Sample one action for each episode from its log-probabilities."""
    cumulative = np.exp(getval(log_p)).cumsum(axis=-1)
    thresholds = (1 - rng.random((*cumulative.shape[:-1], 1), np.float32)) * cumulative[..., -1:]
    return (cumulative >= thresholds).argmax(axis=-1)


def log_prob(log_p: Array, actions: Array) -> Array:
    """The log-probability of the action that each episode took."""
    taken = columns(anp.reshape(log_p, (-1, log_p.shape[-1])), actions.reshape(-1, 1))
    return anp.reshape(taken, actions.shape)


@primitive
def entropy(log_p: Array) -> Array:
    return -(np.exp(log_p) * log_p).sum(axis=-1)


defvjp(entropy, lambda _, log_p: lambda outer: -outer[..., None] * np.exp(log_p) * (log_p + 1))


def policy_loss(log_p: Array, actions: Array, advantages: Array, entropy_bonus: float) -> Array:
    """The surrogate loss whose gradient is the policy gradient, with an entropy bonus to keep it exploring."""
    gain = log_prob(log_p, actions) * advantages.astype(np.float32) + entropy_bonus * entropy(log_p)
    return -anp.sum(gain) / actions.size


def leave_one_out_advantages(rewards: Array) -> Array:
    """Advantages of samples of one task, along the last axis. Each one's baseline is the mean of the rest (RLOO)."""
    samples = rewards.shape[-1]
    return (rewards - rewards.mean(axis=-1, keepdims=True)) * samples / (samples - 1)


def discounted_returns(rewards: Array, gamma: float) -> Array:
    """The discounted return from each step, for rewards of steps × episodes that are 0 once an episode has ended."""
    returns = np.array(rewards, np.float32)
    for step in reversed(range(len(returns) - 1)):
        returns[step] += gamma * returns[step + 1]
    return returns


def critic_loss(values: Array, returns: Array) -> tuple[Array, Array]:
    """The critic's squared error against the returns, and the advantages that `policy_loss` takes."""
    return anp.sum((values - returns) ** 2) / (2 * returns.size), returns - getval(values)
