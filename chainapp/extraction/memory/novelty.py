"""Novelty detection by density ratio: logistic regressions tell each cluster of reviews from news at large."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from chainapp.extraction.memory.vectors import KEYS, background, document_vector
from chainapp.extraction.trained.features import FeatureMatrix, Floats, Ints, sigmoid
from chainapp.nlp.tokens import analyse

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_TEXTS = 3000  # the latest
_WARD_DISTANCE, _MOST_CLUSTERS = 3.0, 12
_L2, _ITERATIONS = 0.002, 15
# A cluster accepts a text whose log-odds reach both of these. For reviews of news at large they stay near 0.
_LEAST_LOG_ODDS, _BELOW_THE_MEDIAN = -0.7, 2.6


@dataclass(frozen=True, eq=False)
class NoveltyDetector:
    """One column of weights for each cluster, so that a small subject is not lost beside a large one."""

    sparse: Floats
    dense: Floats
    bias: Floats
    texts: int  # how many it was given

    def novelty(self, text: str) -> float:
        """From 0 to 1. At a half or more, the text is unlike those that the detector was fitted to."""
        vector = document_vector(analyse(text).words)
        log_odds = vector.values @ self.sparse[vector.keys] + vector.dense[0] @ self.dense + self.bias
        return round(sigmoid(-log_odds.max()).item(), 4)

    @classmethod
    def fit(cls, texts: Sequence[str]) -> Self:
        reviewed = _sparse(FeatureMatrix.joined([document_vector(analyse(text).words) for text in texts[-MOST_TEXTS:]]))
        others, weights = background()
        negatives, clusters = _sparse(others), _clusters(reviewed)
        columns = np.stack([_fit(reviewed[clusters == one], negatives, weights) for one in np.unique(clusters)], axis=1)
        return cls(columns[1 : 1 + KEYS], columns[1 + KEYS :], columns[0], len(texts))

    def to_bytes(self) -> bytes:
        sparse, dense = (np.round(weights, 2).astype(np.float16) for weights in (self.sparse, self.dense))
        np.savez_compressed(stream := io.BytesIO(), sparse=sparse, dense=dense, bias=self.bias, texts=self.texts)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(content)) as stored:
            sparse, dense = (stored[name].astype(np.float32) for name in ("sparse", "dense"))
            return cls(sparse, dense, stored["bias"], stored["texts"].item())


def _sparse(rows: FeatureMatrix) -> "csr_array":
    from scipy.sparse import csr_array, hstack

    return hstack([csr_array((rows.values, rows.keys, rows.bounds), (len(rows), KEYS)), csr_array(rows.dense)]).tocsr()


def _clusters(rows: "csr_array") -> Ints:
    """Each row's cluster, by Ward's method."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial.distance import squareform

    if rows.shape[0] < 2:
        return np.ones(1, int)
    products = (rows @ rows.T).toarray()
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    tree = ward(squareform(np.sqrt(squares.clip(0)), checks=False))
    clusters = fcluster(tree, _WARD_DISTANCE, "distance")
    return clusters if clusters.max() <= _MOST_CLUSTERS else fcluster(tree, _MOST_CLUSTERS, "maxclust")


def _fit(positives: "csr_array", negatives: "csr_array", negative_weights: Floats) -> Floats:
    """The bias and weights of a class-balanced logistic regression, by L-BFGS. The bias has the threshold in it."""
    from scipy.optimize import minimize
    from scipy.sparse import vstack

    count, inputs = positives.shape[0], vstack([positives, negatives]).tocsr()
    targets = np.arange(inputs.shape[0]) < count
    weights = np.append(np.full(count, 1 / count), negative_weights / negative_weights.sum())

    def loss(parameters: Floats) -> tuple[float, Floats]:
        bias, slopes = parameters[0], parameters[1:]
        logits = inputs @ slopes + bias
        errors = weights * (sigmoid(logits) - targets)
        value = weights @ (np.logaddexp(0, logits) - targets * logits) + _L2 / 2 * slopes @ slopes
        return value, np.append(errors.sum(), inputs.T @ errors + _L2 * slopes)

    best = minimize(
        loss, np.zeros(1 + inputs.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}
    ).x
    best[0] -= max(_LEAST_LOG_ODDS, np.median(positives @ best[1:] + best[0]) - _BELOW_THE_MEDIAN)
    return best
