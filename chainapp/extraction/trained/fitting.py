"""Training networks by minibatch gradient descent, as a k-fold ensemble with one member for each fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from chainapp.extraction.trained.features import KEY_BITS, FeatureMatrix, Floats, Ints, sigmoid
from chainapp.extraction.trained.network import FOLDS, Network

_NEGLIGIBLE_WEIGHT = 0.01
_UNSEEN_OUTPUT_BIAS = -3.0


@dataclass(frozen=True)
class Hyperparameters:
    units: int = 32
    epochs: int = 12
    batch_size: int = 64
    linear_lr: float = 0.05
    hidden_lr: float = 0.004
    weight_decay: float = 0.1  # of the hidden layer, towards where it started
    feature_dropout: float = 0.3
    unit_dropout: float = 0.1
    is_choice: bool = False  # whether just one row of each question is to be chosen
    min_count: int = 2  # of a hashed feature, for it to get a weight


@dataclass(frozen=True)
class Dataset:
    """Features with a target for each output, between 0 and 1, or NaN where it is not known."""

    features: FeatureMatrix
    targets: Floats
    weights: Floats
    folds: Ints
    questions: Ints  # which rows came together, numbered from 0

    @classmethod
    def of(cls, features: FeatureMatrix, targets: Floats | Sequence[float], weight: Floats | float, fold: int) -> Self:
        ones = np.ones(len(features), np.float32)
        table = np.asarray(targets, np.float32).reshape(len(features), -1)
        return cls(
            features,
            table,
            (ones * weight).astype(np.float32),
            np.full(len(features), fold),
            np.zeros(len(features), int),
        )

    @classmethod
    def joined(cls, datasets: Sequence["Dataset"]) -> Self:
        return cls(
            FeatureMatrix.joined([dataset.features for dataset in datasets]),
            np.concatenate([dataset.targets for dataset in datasets]),
            np.concatenate([dataset.weights for dataset in datasets]),
            np.concatenate([dataset.folds for dataset in datasets]),
            np.repeat(np.arange(len(datasets)), [len(dataset.features) for dataset in datasets]),
        )


def fit_members(
    dataset: Dataset, outputs: Sequence[str], hyperparameters: Hyperparameters, parent: Network | None
) -> list[Network]:
    """Train a k-fold ensemble, in which member k has not seen fold k. With a parent, each is fine-tuned from it."""
    common = np.flatnonzero(np.bincount(dataset.features.keys, minlength=1 << KEY_BITS) >= hyperparameters.min_count)
    keys = (np.union1d(common, parent.keys) if parent else common).astype(np.uint32)
    members = []
    for fold in range(FOLDS):
        rng = np.random.default_rng(fold)
        member = _blank(tuple(outputs), keys, dataset.features.dense.shape[1], hyperparameters.units, rng)
        member = _inheriting(member, parent.member(fold)) if parent else member
        _train(member, dataset, np.flatnonzero(dataset.folds != fold), hyperparameters, rng)
        members.append(member)
    return members


def merged(members: Sequence[Network]) -> Network:
    return Network.average(members).without_weights_below(_NEGLIGIBLE_WEIGHT)


def fit_calibrated(dataset: Dataset, hyperparameters: Hyperparameters, parent: Network | None) -> Network:
    """Train a network with one output. Unless it is a choice, Platt-scale it on out-of-fold logits."""
    members = fit_members(dataset, ["yes"], hyperparameters, parent)
    if hyperparameters.is_choice:
        return merged(members)
    logits = np.zeros(len(dataset.features))
    for fold, member in enumerate(members):
        if len(left_out := np.flatnonzero(dataset.folds == fold)):
            logits[left_out] = member(dataset.features[left_out])[:, 0]
    return merged(members).rescaled(*_platt_scaling(logits, dataset.targets[:, 0], dataset.weights))


def _platt_scaling(logits: Floats, targets: Floats, weights: Floats) -> tuple[float, float]:
    """Platt scaling's slope and shift, by Newton's method, with a Gaussian prior around 1 and 0."""
    inputs, unchanged, prior = np.column_stack([logits, np.ones_like(logits)]), np.array([1.0, 0.0]), 20
    line = unchanged.copy()
    for _ in range(20):
        probabilities = sigmoid(inputs @ line)
        gradient = inputs.T @ (weights * (probabilities - targets)) + prior * (line - unchanged)
        hessian = (inputs.T * weights * probabilities * (1 - probabilities)) @ inputs + prior * np.eye(2)
        line -= np.clip(np.linalg.solve(hessian, gradient), -0.1, 0.1)
    return float(line[0]), float(line[1])


def _blank(outputs: tuple[str, ...], keys: Ints, numbers: int, units: int, rng: np.random.Generator) -> Network:
    return Network(
        outputs,
        keys,
        linear=np.zeros((len(keys) + 1, len(outputs)), np.float32),
        hidden=rng.standard_normal((numbers, units), np.float32) * (0.5 / numbers**0.5),
        hidden_bias=np.zeros(units, np.float32),
        final=rng.standard_normal((units, len(outputs)), np.float32) * (0.5 / units**0.5),
        bias=np.full(len(outputs), _UNSEEN_OUTPUT_BIAS if len(outputs) > 1 else 0, np.float32),
    )


def _inheriting(blank: Network, parent: Network) -> Network:
    columns = np.array([blank.outputs.index(output) for output in parent.outputs])
    blank.linear[np.ix_(blank.row_of_key[parent.keys], columns)] = parent.linear[1:]
    blank.final[:] = 0
    blank.final[:, columns] = parent.final
    blank.bias[columns] = parent.bias
    return replace(blank, hidden=parent.hidden.copy(), hidden_bias=parent.hidden_bias.copy())


class _Batch:
    """Some rows, with their hashed features as a sparse matrix over just the weights that they touch."""

    def __init__(self, network: Network, dataset: Dataset, chosen: Ints) -> None:
        features, targets = dataset.features[chosen], dataset.targets[chosen]
        weight_rows = network.row_of_key[features.keys]
        touched, columns = np.unique(weight_rows, return_inverse=True)
        self.touched = touched.astype(np.intp)
        self.values = features.values * (weight_rows > 0)
        self.matrix = csr_array((self.values.copy(), columns, features.bounds), shape=(len(features), len(touched)))
        self.transposed = self.matrix.T  # shares its values, and so their dropout
        self.chosen = chosen
        self.targets = np.nan_to_num(targets)
        self.weights = dataset.weights[chosen, None] * ~np.isnan(targets)
        _, self.firsts, self.sizes = np.unique(dataset.questions[chosen], return_index=True, return_counts=True)

    def choice_grad(self, logits: Floats) -> Floats:
        """The gradient by the logits of -log Σ target × softmax, within each question."""
        odds = np.exp(np.clip(logits, -30, 30))
        return self._shares(odds) - self._shares(odds * self.targets)

    def _shares(self, odds: Floats) -> Floats:
        return odds / np.add.reduceat(odds, self.firsts).repeat(self.sizes, axis=0)


def _batches(dataset: Dataset, chosen: Ints, hyperparameters: Hyperparameters, rng: np.random.Generator) -> list[Ints]:
    """Shuffle the rows into minibatches, keeping those of one choice together."""
    _, units = np.unique(dataset.questions[chosen] if hyperparameters.is_choice else chosen, return_inverse=True)
    numbers = rng.permutation(units.max(initial=-1) + 1)[units] // hyperparameters.batch_size
    order = np.argsort(numbers, kind="stable")
    return np.split(chosen[order], np.cumsum(np.bincount(numbers)))[:-1]


def _train(
    network: Network, dataset: Dataset, chosen: Ints, hyperparameters: Hyperparameters, rng: np.random.Generator
) -> None:
    """Lower the log loss, in place: Adagrad for the linear weights, which are touched rarely, and Adam for the rest."""
    batches = [_Batch(network, dataset, indices) for indices in _batches(dataset, chosen, hyperparameters, rng)]
    squares = np.full_like(network.linear, 0.1)
    adam = _Adam([network.hidden, network.hidden_bias, network.final, network.bias], hyperparameters.weight_decay)
    schedule = [number for _ in range(hyperparameters.epochs) for number in rng.permutation(len(batches))]
    for step, number in enumerate(schedule):
        batch = batches[number]
        batch.matrix.data[:] = batch.values * _dropout(batch.values.shape, hyperparameters.feature_dropout, rng)
        dense = dataset.features.dense.take(batch.chosen, axis=0)
        unit_mask = _dropout((len(dense), len(network.hidden_bias)), hyperparameters.unit_dropout, rng)
        linear_grad, layer_grads = _gradients(network, batch, dense, unit_mask, hyperparameters.is_choice)

        squares[batch.touched] = seen = squares.take(batch.touched, axis=0) + linear_grad**2
        linear = network.linear.take(batch.touched, axis=0)
        network.linear[batch.touched] = linear - hyperparameters.linear_lr * linear_grad / np.sqrt(seen)
        adam.step(layer_grads, hyperparameters.hidden_lr * (1 - step / len(schedule)))


def _gradients(
    network: Network, batch: _Batch, dense: Floats, unit_mask: Floats, is_choice: bool
) -> tuple[Floats, list[Floats]]:
    """Backpropagate the batch's summed cross-entropy: softmax for a choice, and otherwise sigmoid.

    Returns the gradient of the linear weights that it touches, and those of `hidden`, `hidden_bias`, `final` and
    `bias`. `unit_mask` is the hidden layer's dropout.
    """
    pre_activations = dense @ network.hidden + network.hidden_bias
    active = (pre_activations > 0) * unit_mask
    activations = pre_activations * active
    logits = batch.matrix @ network.linear.take(batch.touched, axis=0) + activations @ network.final + network.bias

    logit_grad = batch.weights * (batch.choice_grad(logits) if is_choice else sigmoid(logits) - batch.targets)
    hidden_grad = logit_grad @ network.final.T * active
    layer_grads = [dense.T @ hidden_grad, hidden_grad.sum(axis=0), activations.T @ logit_grad, logit_grad.sum(axis=0)]
    return batch.transposed @ logit_grad, layer_grads


def _dropout(shape: tuple[int, ...], share: float, rng: np.random.Generator) -> Floats:
    return (rng.random(shape, np.float32) >= share) * np.float32(1 / (1 - share))


class _Adam:
    def __init__(self, parameters: list[Floats], weight_decay: float) -> None:
        self.parameters, self.weight_decay, self.steps = parameters, weight_decay, 0
        self.starts = [parameter.copy() for parameter in parameters]
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.zeros_like(parameter) for parameter in parameters]

    def step(self, gradients: list[Floats], rate: float) -> None:
        self.steps += 1
        correction = 1 - 0.99**self.steps
        state = zip(self.parameters, gradients, self.starts, self.means, self.squares, strict=True)
        for parameter, gradient, start, mean, square in state:
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            # The usual tiny epsilon would let the faint errors on what is already known wear the weights away.
            parameter -= rate * (mean / np.sqrt(square / correction + 0.01) + self.weight_decay * (parameter - start))
