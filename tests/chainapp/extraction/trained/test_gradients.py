"""The hand-derived backpropagation, against central finite differences of a loss that is written out here."""

import numpy as np
import pytest

from chainapp.extraction.trained.features import FeatureMatrix
from chainapp.extraction.trained.fitting import Dataset, _Batch, _dropout, _gradients
from chainapp.extraction.trained.network import Network

QUESTIONS, ROWS_EACH, DENSE, UNITS = 4, 3, 3, 5
STEP = 1e-6


def random_dataset(rng, outputs, is_choice):
    parts = []
    for _ in range(QUESTIONS):
        features = FeatureMatrix.of_features(
            (rng.choice(list("abcdef"), 3).tolist(), rng.normal(size=DENSE)) for _ in range(ROWS_EACH)
        )
        targets = rng.choice([0, 0.5, 1] if is_choice else [0, 0.5, 1, np.nan], (ROWS_EACH, outputs))
        targets[0] = 1  # a choice needs a right answer
        parts.append(Dataset.of(features, targets, rng.uniform(0.3, 1), fold=0))
    return Dataset.joined(parts)


def random_network(rng, outputs, keys):
    shapes = (len(keys) + 1, outputs), (DENSE, UNITS), UNITS, (UNITS, outputs), outputs
    network = Network(tuple("xyz"[:outputs]), keys, *(rng.normal(0, 0.7, shape) for shape in shapes))
    network.linear[0] = 0
    return network


def loss(network, dataset, unit_mask, is_choice):
    features = dataset.features
    activations = np.maximum(features.dense @ network.hidden + network.hidden_bias, 0)
    logits = network(features) + (activations * (unit_mask - 1)) @ network.final
    if not is_choice:
        return np.nansum(dataset.weights[:, None] * (np.logaddexp(0, logits) - dataset.targets * logits))
    odds, targets = (array.reshape(QUESTIONS, ROWS_EACH) for array in (np.exp(logits), dataset.targets))
    return -dataset.weights[::ROWS_EACH] @ np.log((odds * targets).sum(axis=1) / odds.sum(axis=1))


def finite_differences(function, parameter):
    gradient = np.zeros_like(parameter)
    for index, value in np.ndenumerate(parameter):
        for sign in (1, -1):
            parameter[index] = value + sign * STEP
            gradient[index] += sign * function() / (2 * STEP)
        parameter[index] = value
    return gradient


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dropout", [0, 0.4])
@pytest.mark.parametrize(("outputs", "is_choice"), [(3, False), (1, True)], ids=["sigmoid", "choice"])
def test_backpropagation_agrees_with_finite_differences(outputs, is_choice, dropout, seed):
    rng = np.random.default_rng(seed)
    dataset = random_dataset(rng, outputs, is_choice)
    network = random_network(rng, outputs, np.unique(dataset.features.keys)[1:])  # one feature has no weight
    unit_mask = _dropout((len(dataset.features), UNITS), dropout, rng).astype(float)
    batch = _Batch(network, dataset, np.arange(len(dataset.features)))

    linear_grad, layer_grads = _gradients(network, batch, dataset.features.dense, unit_mask, is_choice)

    expected_linear, *expected_layers = (
        finite_differences(lambda: loss(network, dataset, unit_mask, is_choice), parameter)
        for parameter in (network.linear, network.hidden, network.hidden_bias, network.final, network.bias)
    )
    expected_linear[0] = 0  # the row for unknown features is never trained
    assert linear_grad == pytest.approx(expected_linear[batch.touched], abs=1e-5)
    for gradient, expected in zip(layer_grads, expected_layers, strict=True):
        assert gradient == pytest.approx(expected, abs=1e-5)
