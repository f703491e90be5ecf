import numpy as np

from learning.corroboration import Case, CorroborationConfig, reconcile, train


def cases(seed, count=200):
    """Only the second term finds the document with the right values, and confidence points to the wrong ones."""
    rng = np.random.default_rng(seed)
    documents, fields = 14, 2
    credit = np.zeros((count, documents, fields), np.float32)
    credit[:, -1] = 1 / fields
    values = rng.random((count, documents, fields, 2), np.float32) / 4
    values[:, 1:-1, :, 0] += 0.5
    values[:, -1, :, 1] += 1
    names = np.broadcast_to(np.arange(documents)[:, None], credit.shape)
    results = np.array([range(1, 13), [13, *[0] * 11]])
    return Case(
        values, names, credit, np.tile(np.eye(2, dtype=np.float32), (count, 1, 1)), np.tile(results, (count, 1, 1))
    )


def test_it_learns_which_term_to_add_and_which_values_to_take():
    tests = cases(1)
    untrained, trained = (train(cases(0), 0, CorroborationConfig(updates=updates, episodes=64)) for updates in (0, 80))
    assert tests.accuracy(reconcile(untrained, tests)).mean() < 0.1
    assert tests.accuracy(reconcile(trained, tests)).mean() > 0.95


def test_with_nothing_retrieved_the_source_keeps_its_values():
    alone = cases(0, 3)
    alone = alone._replace(results=alone.results * 0)
    assert not reconcile(train(alone, 0, CorroborationConfig(updates=2)), alone).any()
