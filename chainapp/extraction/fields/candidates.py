"""The values that a field could have in one event, with their features and prior log-odds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from chainapp.events import FieldValue
from chainapp.extraction.trained.features import Floats, Ints, feature_hash


def hashes(names: Iterable[str]) -> Ints:
    return np.array([feature_hash(name) for name in names], np.uint32)


@dataclass(frozen=True, eq=False)
class FeatureBlock:
    """Hashed features, a row for each candidate. `codes` and `values` broadcast to one table."""

    codes: Ints
    values: Floats
    is_crossed: bool = False  # so many that only those seen on a right candidate get a weight

    @cached_property
    def distinct(self) -> tuple[Ints, Ints]:
        """The distinct codes and where each cell's is. Cached, since the fields of one kind share most blocks."""
        codes, inverse = np.unique(self.codes, return_inverse=True)
        return codes, inverse.reshape(self.codes.shape)


@dataclass(eq=False)
class Candidates:
    """The null class, "none of these", has features and a prior too, but no row."""

    values: Sequence[FieldValue]
    mentions: Sequence[range | None]  # the tokens that each rests on
    blocks: list[FeatureBlock] = field(default_factory=list)
    prior: Floats = field(default_factory=lambda: np.zeros(1))
    null_codes: Ints = field(default_factory=lambda: np.zeros(0, np.uint32))
    null_values: Floats = field(default_factory=lambda: np.zeros(0))
    null_prior: float = 0

    def __len__(self) -> int:
        return len(self.values)

    def copy(self) -> "Candidates":
        return Candidates(**{**vars(self), "blocks": [*self.blocks]})

    def add(self, codes: Ints, values: ArrayLike = 1, is_crossed: bool = False) -> None:
        self.blocks.append(FeatureBlock(np.atleast_2d(codes), np.asarray(values, np.float32), is_crossed))

    def measure(self, scale: float = 1, **columns: tuple[ArrayLike, float]) -> None:
        """Add numeric features, each with its weight before any review. A larger scale lets weights move further."""
        table = np.empty((len(self), len(columns)), np.float32)
        for at, (column, _) in enumerate(columns.values()):
            table[:, at] = column
        self.prior = self.prior + table @ np.array([weight for _, weight in columns.values()])
        self.add(hashes(columns), table * scale)

    def add_to_null(self, codes: Ints, values: ArrayLike = 1) -> None:
        self.null_codes = np.append(self.null_codes, codes)
        self.null_values = np.append(self.null_values, np.broadcast_to(values, codes.shape))
