"""What the reviewed events had in one field, and how they vote on a new event."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chainapp.extraction.trained.features import Floats, Ints

_NEIGHBOURS = 20


class Votes(NamedTuple):
    """Arrays with an entry for each label."""

    uses: Floats
    share: Floats  # of the nearest neighbours, weighted by similarity
    nearest: Floats  # the similarity of its nearest event


class FieldHistory(NamedTuple):
    """A row for each value of each reviewed event. "" is unknown."""

    events: Ints  # as the neighbour index numbers them
    labels: Sequence[str]


def votes(events: Ints, labels: Ints, size: int, similarities: Floats) -> Votes:
    """Count the labels of the events. One with a negative similarity is left out, as an example is for itself."""
    is_used = similarities[events] >= 0
    similarity, labels = similarities[events[is_used]], labels[is_used]
    best = np.argsort(-similarity, kind="stable")[:_NEIGHBOURS]
    weights, nearest = similarity[best] ** 3, np.zeros(size)
    np.maximum.at(nearest, labels, similarity)
    share = np.bincount(labels[best], weights, size) / (weights.sum() + 0.005)
    return Votes(np.bincount(labels, minlength=size).astype(float), share, nearest)
