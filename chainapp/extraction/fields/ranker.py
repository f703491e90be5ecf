"""A conditional logit model over candidates and a null class, fitted by L-BFGS with a Gaussian prior.

The weights are corrections to the candidates' prior log-odds, so a ranker that has none follows the codebook alone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from chainapp.extraction.fields.candidates import Candidates
from chainapp.extraction.trained.features import Floats, Ints, paired

WRONG, _NULL = -1, -2
MOST_WRONG = 100  # candidates of one example. Beyond that a sample stands for them all
MAX_ITERATIONS = 60
_NULL_SALT = 1


class FieldExample(NamedTuple):
    """One event's candidates, flattened. The null class is the last row."""

    answers: Ints  # for each row, which of the right answers it gives, or WRONG
    prior: Floats
    sizes: Ints  # of the rows
    codes: Ints
    values: Floats
    is_kept: Ints  # whether a cell's feature gets a weight, even if no other cell asks for one
    weight: float
    stops: bool  # whether the null class is right once the answers have been taken

    @classmethod
    def of(cls, candidates: Candidates, answers: Ints, weight: float, is_list: bool) -> Self:
        prior = np.broadcast_to(candidates.prior, len(candidates))
        inclusion = _inclusion_probabilities(answers, prior)
        rows = np.flatnonzero(np.random.default_rng(len(answers)).random(len(answers)) < inclusion)
        answers, prior = answers[rows], prior[rows] - np.log(inclusion[rows])
        tables = []
        for block in candidates.blocks:
            shape = np.broadcast_shapes(block.codes.shape, block.values.shape, (len(candidates), 1))
            is_kept = (answers[:, None] >= 0) | (not block.is_crossed)
            codes, values = (np.broadcast_to(part, shape)[rows] for part in (block.codes, block.values))
            tables.append((codes, values, np.broadcast_to(is_kept, codes.shape)))
        codes, values, is_kept = map(np.hstack, zip(*tables, strict=True))
        is_set = values != 0
        return cls(
            np.append(answers, _NULL),
            np.append(prior, candidates.null_prior),
            np.append(is_set.sum(axis=1), len(candidates.null_codes)),
            np.append(codes[is_set], paired(candidates.null_codes, _NULL_SALT)),
            np.append(values[is_set], candidates.null_values).astype(np.float32),
            np.append(is_kept[is_set], np.ones(len(candidates.null_codes), bool)),
            weight,
            is_list or not (answers >= 0).any(),
        )


def _inclusion_probabilities(answers: Ints, prior: Floats) -> Floats:
    """Importance sampling of the wrong candidates, in favour of those that the prior finds plausible."""
    inclusion, is_wrong = (answers >= WRONG).astype(float), answers == WRONG
    if is_wrong.sum() > MOST_WRONG:
        plausibility = np.exp(prior[is_wrong] / 2)
        inclusion[is_wrong] = MOST_WRONG * (0.7 * plausibility / plausibility.sum() + 0.3 / is_wrong.sum())
    return np.minimum(inclusion, 1)


@dataclass(frozen=True, eq=False)
class FieldRanker:
    codes: Ints  # sorted
    weights: Floats

    def logits(self, candidates: Candidates) -> Floats:
        """Each candidate's log-odds against the null class."""
        null = candidates.null_prior + self._of(paired(candidates.null_codes, _NULL_SALT)) @ candidates.null_values
        logits = np.zeros(len(candidates)) + candidates.prior - null
        for block in candidates.blocks if len(self.codes) else ():
            codes, inverse = block.distinct
            logits += (self._of(codes)[inverse] * block.values).sum(axis=1)
        return logits

    def _of(self, codes: Ints) -> Floats:
        at, is_known = _positions(self.codes, codes)
        return self.weights[at] * is_known if len(self.codes) else np.zeros(len(codes))


UNTRAINED = FieldRanker(np.zeros(0, np.uint32), np.zeros(0, np.float32))


def fit(field_examples: Iterable[FieldExample], l2: float) -> FieldRanker:
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    if not (examples := list(field_examples)):
        return UNTRAINED
    known = np.unique(np.concatenate([one.codes[one.is_kept] for one in examples]))
    columns, values, sizes = [], [], []
    for one in examples:
        at, is_known = _positions(known, one.codes)
        columns.append(at[is_known].astype(np.int32))
        values.append(one.values[is_known])
        sizes.append(np.diff(np.append(0, np.cumsum(is_known))[np.append(0, np.cumsum(one.sizes))]))
    bounds = np.append(0, np.cumsum(np.concatenate(sizes))).astype(np.int32)
    design = csr_array((np.concatenate(values), np.concatenate(columns), bounds), (len(bounds) - 1, len(known)))
    likelihood, prior = _Likelihood(examples), np.concatenate([one.prior for one in examples])
    # Diagonal preconditioning: common features would otherwise make the descent zigzag.
    curvature = np.bincount(design.indices, design.data**2, len(known)) * len(examples) / design.shape[0]
    step = (l2 + 0.2 * curvature) ** -0.5

    def objective(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * step
        loss, gradient = likelihood.loss(prior + design @ weights.astype(np.float32))
        return loss + l2 / 2 * weights @ weights, (gradient.astype(np.float32) @ design + l2 * weights) * step

    options = {"maxiter": MAX_ITERATIONS, "maxcor": 5, "ftol": 1e-4}
    weights = minimize(objective, np.zeros(len(known)), jac=True, method="L-BFGS-B", options=options).x * step
    matters = np.abs(weights) > 0.002
    return FieldRanker(known[matters], weights[matters].astype(np.float32))


class _Likelihood:
    """Each right answer, summed over its mentions, has to beat the wrong candidates and the null class together.

    Where nothing or nothing more is right, the null class has to beat the wrong candidates.
    """

    def __init__(self, examples: Sequence[FieldExample]) -> None:
        answers, sizes = np.concatenate([one.answers for one in examples]), [len(one.answers) for one in examples]
        self.example_of_row, self.starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes[:-1]])
        self.is_right, self.nulls = answers >= 0, np.flatnonzero(answers == _NULL)
        pairs = np.column_stack([self.example_of_row, answers])[self.is_right]
        distinct, self.answer_of_row = np.unique(pairs, axis=0, return_inverse=True)
        self.example_of_answer = distinct[:, 0]
        self.weights = np.array([one.weight for one in examples])
        self.stop_weights = self.weights * [one.stops for one in examples]

    def loss(self, logits: Floats) -> tuple[float, Floats]:
        """The negative log-likelihood and its gradient."""
        mass = np.exp(np.maximum(logits - np.maximum.reduceat(logits, self.starts)[self.example_of_row], -300))
        rivals = np.add.reduceat(mass * ~self.is_right, self.starts)
        right = np.bincount(self.answer_of_row.ravel(), mass[self.is_right])
        total, weights = right + rivals[self.example_of_answer], self.weights[self.example_of_answer]
        loss = weights @ np.log(total / right) + self.stop_weights @ np.log(rivals / mass[self.nulls])
        pull = np.bincount(self.example_of_answer, weights / total, len(rivals)) + self.stop_weights / rivals
        gradient = pull[self.example_of_row]
        gradient[self.is_right] = (weights / total - weights / right)[self.answer_of_row.ravel()]
        gradient *= mass
        gradient[self.nulls] -= self.stop_weights
        return float(loss), gradient


def _positions(known: Ints, codes: Ints) -> tuple[Ints, Ints]:
    if not len(known):
        return np.zeros(len(codes), int), np.zeros(len(codes), bool)
    at = np.minimum(np.searchsorted(known, codes), len(known) - 1)
    return at, known[at] == codes
