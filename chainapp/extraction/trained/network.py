"""The one kind of model that the extractor is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from chainapp.extraction.trained.features import KEY_BITS, FeatureMatrix, Floats, Ints

FOLDS = 4  # and so the members of each trained network


@dataclass(frozen=True, eq=False)
class Network:
    """Gives log-odds for each output: a linear model of the hashed features plus one hidden layer over the numbers.

    The average of several such networks is again one, with their hidden layers side by side.
    """

    outputs: tuple[str, ...]
    keys: Ints  # the hashed features that have weights, in order
    linear: Floats  # keys × outputs, after a row of zeros for all other features
    hidden: Floats  # numbers × units
    hidden_bias: Floats
    final: Floats  # units × outputs
    bias: Floats

    def __call__(self, features: FeatureMatrix) -> Floats:
        units = np.maximum(features.dense @ self.hidden + self.hidden_bias, 0)
        return np.add.reduceat(self.weights_of(features), features.bounds[:-1]) + units @ self.final + self.bias

    def weights_of(self, features: FeatureMatrix) -> Floats:
        """What each hashed feature of the rows adds to each output."""
        return self.linear.take(self.row_of_key.take(features.keys), axis=0) * features.values[:, None]

    @cached_property
    def row_of_key(self) -> Ints:
        table = np.zeros(1 << KEY_BITS, np.min_scalar_type(len(self.keys)))
        table[self.keys] = np.arange(1, len(self.keys) + 1)
        return table

    @classmethod
    def average(cls, members: Sequence["Network"]) -> Self:
        """Average the logits of networks with the same outputs and keys, as one wider network."""
        return cls(
            members[0].outputs,
            members[0].keys,
            np.mean([member.linear for member in members], axis=0),
            np.hstack([member.hidden for member in members]),
            np.hstack([member.hidden_bias for member in members]),
            np.vstack([member.final for member in members]) / len(members),
            np.mean([member.bias for member in members], axis=0),
        )

    def member(self, number: int) -> Self:
        """One hidden layer of those that were averaged, with the linear model that they share."""
        units = np.split(np.arange(len(self.hidden_bias)), FOLDS)[number]
        return replace(
            self, hidden=self.hidden[:, units], hidden_bias=self.hidden_bias[units], final=self.final[units] * FOLDS
        )

    def rescaled(self, slope: float, shift: float) -> Self:
        return replace(self, linear=self.linear * slope, final=self.final * slope, bias=self.bias * slope + shift)

    def without_weights_below(self, size: float) -> Self:
        kept = np.flatnonzero(np.abs(self.linear[1:]).max(axis=1) >= size)
        return replace(self, keys=self.keys[kept], linear=self.linear[np.append(0, kept + 1)])
