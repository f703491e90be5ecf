"""A network's input: sparse features under the hashing trick, and dense numeric ones."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Features = tuple[Sequence[str], Sequence[Any]]  # one row: the features that it has, and its numbers
KEY_BITS = 22
_GOLDEN = np.uint32(0x9E3779B1)


def feature_hash(feature: str) -> int:
    """A hash that, unlike Python's own, is the same in every process."""
    return zlib.crc32(feature.encode(errors="replace"))


def paired(first: Ints, second: Ints | int) -> Ints:
    """Hashes of feature crosses, which hold when both of their parts do."""
    mixed = first.astype(np.uint32) * _GOLDEN
    return (mixed ^ (mixed >> 15)) + np.asarray(second).astype(np.uint32)


def keys_of(codes: Ints) -> Ints:
    return (codes.astype(np.uint32) * _GOLDEN) >> (32 - KEY_BITS)


def log_odds_scale(logits: Floats | float) -> Floats:
    """Log-odds brought to about the size of a network's other inputs."""
    return np.clip(logits, -9, 6) / 3


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def with_odds_times(probability: float, factor: float) -> float:
    return factor * probability / (factor * probability + 1 - probability)


@dataclass(frozen=True)
class FeatureMatrix:
    """Sparse features in CSR form, beside dense ones.

    Row i has `keys[bounds[i]:bounds[i + 1]]`, at least one, with their `values`, and the numbers `dense[i]`.
    """

    keys: Ints
    values: Floats
    bounds: Ints
    dense: Floats

    @classmethod
    def of_table(cls, codes: Ints, dense: Floats) -> Self:
        """Build a matrix from a table with the same number of feature hashes in every row."""
        count, width = codes.shape
        keys = keys_of(codes).ravel()
        return cls(keys, np.ones(len(keys), np.float32), np.arange(count + 1) * width, dense)

    @classmethod
    def of_features(cls, features: Iterable[Features]) -> Self:
        """Build a matrix from each row's feature names and dense values. There has to be a row."""
        names, numbers = zip(*features, strict=True)
        keys = keys_of(np.array([feature_hash(name) for name in chain.from_iterable(names)]))
        bounds = np.cumsum([0, *map(len, names)])
        return cls(keys, np.ones(len(keys), np.float32), bounds, np.array(numbers, np.float32))

    @classmethod
    def joined(cls, parts: Sequence["FeatureMatrix"]) -> Self:
        sizes = np.concatenate([[0], *(np.diff(part.bounds) for part in parts)])
        return cls(
            np.concatenate([part.keys for part in parts]),
            np.concatenate([part.values for part in parts]),
            np.cumsum(sizes),
            np.concatenate([part.dense for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, chosen: Ints) -> "FeatureMatrix":
        sizes = self.bounds[chosen + 1] - self.bounds[chosen]
        bounds = np.concatenate([[0], np.cumsum(sizes)])
        entries = np.repeat(self.bounds[chosen] - bounds[:-1], sizes) + np.arange(bounds[-1])
        return FeatureMatrix(self.keys[entries], self.values[entries], bounds, self.dense[chosen])
