import autograd.numpy as anp
import numpy as np
from autograd.test_util import check_grads
from hypothesis import given
from hypothesis import strategies as st

from learning import network
from learning import policy_gradient as pg


def test_the_written_gradients_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    indexes, mask = rng.integers(4, size=(3, 5)), np.arange(4) < np.array([[4], [2], [3]])

    def loss(matrix):
        moved = network.scatter_add(network.columns(network.rows(matrix, np.array([2, 0, 2])), indexes), indexes, 4)
        log_p = pg.log_softmax(moved, mask)
        return anp.sum(pg.entropy(log_p) + pg.log_prob(log_p, np.array([3, 0, 1])))

    check_grads(loss, modes=["rev"], order=1)(rng.normal(size=(3, 4)))


@given(st.lists(st.integers(1, 6), min_size=1, max_size=5), st.integers(0, 99))
def test_only_offered_actions_are_sampled(counts, seed):
    rng = np.random.default_rng(seed)
    batch, mask = pg.padded([rng.normal(0, 30, (count, 1)) for count in counts])
    log_p = pg.log_softmax(batch[..., 0], mask)
    assert np.allclose(np.exp(log_p).sum(axis=1), 1, atol=1e-5)
    assert (pg.sample(log_p, rng) < counts).all()


def test_baselines_and_returns():
    assert pg.leave_one_out_advantages(np.array([[1.0, 0, 0]])).tolist() == [[1, -0.5, -0.5]]
    assert pg.discounted_returns(np.array([[1], [0], [4]]), 0.5).tolist() == [[2], [2], [4]]


def test_an_actor_and_critic_learn_to_pick_the_largest_candidate():
    rng = np.random.default_rng(0)
    weights = pg.scorer(rng, "actor", 1, hidden=4) | pg.scorer(rng, "critic", 1, hidden=4)

    def loss(weights):
        candidates, mask = pg.padded([rng.random((rng.integers(2, 5), 1)) for _ in range(32)])
        log_p = pg.log_softmax(pg.score(weights, "actor", candidates), mask)
        actions = pg.sample(log_p, rng)
        values = pg.score(weights, "critic", candidates.max(axis=1))
        critic, advantages = pg.critic_loss(values, candidates[np.arange(32), actions, 0])
        return critic + pg.policy_loss(log_p, actions, advantages, entropy_bonus=0.001)

    optimiser = network.Adam(weights, 0.1)
    for _ in range(150):
        optimiser.step(loss)
    stored = network.from_bytes(network.to_bytes(weights))
    assert {values.dtype for values in stored.values()} == {np.dtype(np.float32)}
    assert np.exp(pg.log_softmax(pg.score(stored, "actor", np.array([[0.3], [0.7]]))))[1] > 0.95
    assert abs(pg.score(stored, "critic", np.array([[0.7]]))[0] - 0.7) < 0.1
