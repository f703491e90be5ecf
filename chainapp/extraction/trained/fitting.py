"""Training networks by gradient descent, with one member for each fold of the documents."""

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
    batch: int = 64
    linear_rate: float = 0.05
    hidden_rate: float = 0.004
    decay: float = 0.1  # of the hidden layer, towards where it started
    feature_dropout: float = 0.3
    unit_dropout: float = 0.1
    is_choice: bool = False  # whether just one row of each question is to be chosen
    least_count: int = 2  # of a hashed feature, for it to get a weight


@dataclass(frozen=True)
class Dataset:
    """Rows with the right answer for each output, between 0 and 1, or NaN where it is not known."""

    rows: FeatureMatrix
    targets: Floats
    weights: Floats
    folds: Ints
    questions: Ints  # which rows came together, numbered from 0

    @classmethod
    def of(cls, rows: FeatureMatrix, targets: Floats | Sequence[float], weight: Floats | float, fold: int) -> Self:
        ones = np.ones(len(rows), np.float32)
        table = np.asarray(targets, np.float32).reshape(len(rows), -1)
        return cls(rows, table, (ones * weight).astype(np.float32), np.full(len(rows), fold), np.zeros(len(rows), int))

    @classmethod
    def joined(cls, lessons: Sequence["Dataset"]) -> Self:
        return cls(
            FeatureMatrix.joined([lesson.rows for lesson in lessons]),
            np.concatenate([lesson.targets for lesson in lessons]),
            np.concatenate([lesson.weights for lesson in lessons]),
            np.concatenate([lesson.folds for lesson in lessons]),
            np.repeat(np.arange(len(lessons)), [len(lesson.rows) for lesson in lessons]),
        )


def fit_members(
    lesson: Dataset, outputs: Sequence[str], recipe: Hyperparameters, parent: Network | None
) -> list[Network]:
    """Member k has not seen fold k. With a parent, each goes on from it and unlearns only what is contradicted."""
    common = np.flatnonzero(np.bincount(lesson.rows.keys, minlength=1 << KEY_BITS) >= recipe.least_count)
    keys = (np.union1d(common, parent.keys) if parent else common).astype(np.uint32)
    members = []
    for fold in range(FOLDS):
        random = np.random.default_rng(fold)
        member = _blank(tuple(outputs), keys, lesson.rows.dense.shape[1], recipe.units, random)
        member = _inheriting(member, parent.member(fold)) if parent else member
        _descend(member, lesson, np.flatnonzero(lesson.folds != fold), recipe, random)
        members.append(member)
    return members


def merged(members: Sequence[Network]) -> Network:
    return Network.average(members).without_weights_below(_NEGLIGIBLE_WEIGHT)


def fit_calibrated(lesson: Dataset, recipe: Hyperparameters, parent: Network | None) -> Network:
    """A network with one output, whose chances came true as often as they should on the folds left out."""
    members = fit_members(lesson, ["yes"], recipe, parent)
    if recipe.is_choice:
        return merged(members)
    logits = np.zeros(len(lesson.rows))
    for fold, member in enumerate(members):
        if len(left_out := np.flatnonzero(lesson.folds == fold)):
            logits[left_out] = member(lesson.rows[left_out])[:, 0]
    return merged(members).rescaled(*_platt_scaling(logits, lesson.targets[:, 0], lesson.weights))


def _platt_scaling(logits: Floats, targets: Floats, weights: Floats) -> tuple[float, float]:
    """A slope and a shift, by Newton's method. The prior keeps a few examples from moving them far from 1 and 0."""
    inputs, unchanged, prior = np.column_stack([logits, np.ones_like(logits)]), np.array([1.0, 0.0]), 20
    line = unchanged.copy()
    for _ in range(20):
        chances = sigmoid(inputs @ line)
        gradient = inputs.T @ (weights * (chances - targets)) + prior * (line - unchanged)
        curvature = (inputs.T * weights * chances * (1 - chances)) @ inputs + prior * np.eye(2)
        line -= np.clip(np.linalg.solve(curvature, gradient), -0.1, 0.1)
    return float(line[0]), float(line[1])


def _blank(outputs: tuple[str, ...], keys: Ints, numbers: int, units: int, random: np.random.Generator) -> Network:
    return Network(
        outputs,
        keys,
        linear=np.zeros((len(keys) + 1, len(outputs)), np.float32),
        hidden=random.standard_normal((numbers, units), np.float32) * (0.5 / numbers**0.5),
        hidden_bias=np.zeros(units, np.float32),
        final=random.standard_normal((units, len(outputs)), np.float32) * (0.5 / units**0.5),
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

    def __init__(self, network: Network, lesson: Dataset, chosen: Ints) -> None:
        rows, targets = lesson.rows[chosen], lesson.targets[chosen]
        weight_rows = network.row_of_key[rows.keys]
        touched, columns = np.unique(weight_rows, return_inverse=True)
        self.touched = touched.astype(np.intp)
        self.values = rows.values * (weight_rows > 0)
        self.matrix = csr_array((self.values.copy(), columns, rows.bounds), shape=(len(rows), len(touched)))
        self.transposed = self.matrix.T  # shares its values, and so their dropout
        self.chosen = chosen
        self.targets = np.nan_to_num(targets)
        self.weights = lesson.weights[chosen, None] * ~np.isnan(targets)
        _, self.firsts, self.sizes = np.unique(lesson.questions[chosen], return_index=True, return_counts=True)

    def choice_errors(self, logits: Floats) -> Floats:
        """Against choosing any of a question's right rows."""
        odds = np.exp(np.clip(logits, -30, 30))
        return self._shares(odds) - self._shares(odds * self.targets)

    def _shares(self, odds: Floats) -> Floats:
        return odds / np.add.reduceat(odds, self.firsts).repeat(self.sizes, axis=0)


def _batches(lesson: Dataset, chosen: Ints, recipe: Hyperparameters, random: np.random.Generator) -> list[Ints]:
    """The rows at random, except that those of a choice stay together."""
    _, units = np.unique(lesson.questions[chosen] if recipe.is_choice else chosen, return_inverse=True)
    numbers = random.permutation(units.max(initial=-1) + 1)[units] // recipe.batch
    order = np.argsort(numbers, kind="stable")
    return np.split(chosen[order], np.cumsum(np.bincount(numbers)))[:-1]


def _descend(
    network: Network, lesson: Dataset, chosen: Ints, recipe: Hyperparameters, random: np.random.Generator
) -> None:
    """Lower the log loss, in place: Adagrad for the linear weights, which are touched rarely, and Adam for the rest."""
    batches = [_Batch(network, lesson, rows) for rows in _batches(lesson, chosen, recipe, random)]
    squares = np.full_like(network.linear, 0.1)
    adam = _Adam([network.hidden, network.hidden_bias, network.final, network.bias], recipe.decay)
    schedule = [number for _ in range(recipe.epochs) for number in random.permutation(len(batches))]
    for step, number in enumerate(schedule):
        batch = batches[number]
        batch.matrix.data[:] = batch.values * _dropout(batch.values.shape, recipe.feature_dropout, random)
        dense = lesson.rows.dense.take(batch.chosen, axis=0)
        sums = dense @ network.hidden + network.hidden_bias
        gates = (sums > 0) * _dropout(sums.shape, recipe.unit_dropout, random)
        units, linear = sums * gates, network.linear.take(batch.touched, axis=0)
        logits = batch.matrix @ linear + units @ network.final + network.bias
        errors = batch.weights * (batch.choice_errors(logits) if recipe.is_choice else sigmoid(logits) - batch.targets)

        gradient = batch.transposed @ errors
        squares[batch.touched] = seen = squares.take(batch.touched, axis=0) + gradient**2
        network.linear[batch.touched] = linear - recipe.linear_rate * gradient / np.sqrt(seen)

        blame = errors @ network.final.T * gates
        gradients = [dense.T @ blame, blame.sum(axis=0), units.T @ errors, errors.sum(axis=0)]
        adam.step(gradients, recipe.hidden_rate * (1 - step / len(schedule)))


def _dropout(shape: tuple[int, ...], share: float, random: np.random.Generator) -> Floats:
    return (random.random(shape, np.float32) >= share) * np.float32(1 / (1 - share))


class _Adam:
    def __init__(self, parameters: list[Floats], decay: float) -> None:
        self.parameters, self.decay, self.steps = parameters, decay, 0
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
            parameter -= rate * (mean / np.sqrt(square / correction + 0.01) + self.decay * (parameter - start))
