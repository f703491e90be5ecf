"""From scored candidates to a field's value, its evidence and its runners-up."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from chainapp.events import Field, FieldValue
from chainapp.events.comparison import name_key
from chainapp.extraction.fields.candidates import Candidates
from chainapp.extraction.trained.features import Floats

_CONSIDERED = 60  # of the likeliest candidates
_MOST_ITEMS = 10
_RUNNERS_UP, _RUNNER_UP_THRESHOLD = 3, 0.03


class Decoded(NamedTuple):
    chosen: list[int]  # rows of the candidates
    runners_up: list[FieldValue]


def key_of(field: Field, value: FieldValue) -> Hashable:
    """What the mentions of one value share."""
    return (name_key(value) or value) if isinstance(value, str) and field.kind != "choice" else value


def decode(field: Field, candidates: Candidates, logits: Floats, threshold: float) -> Decoded:
    """Take the likeliest value if it beats the null class and the threshold. For a list, go on among the rest."""
    odds = np.exp(np.minimum(logits, 50))
    rows_of = defaultdict(list)
    for row in np.argsort(-odds, kind="stable")[:_CONSIDERED].tolist():
        rows_of[key_of(field, candidates.values[row])].append(row)
    groups = sorted(rows_of.values(), key=lambda rows: -odds[rows].sum())
    chosen: list[int] = []
    remaining = total = 1 + odds.sum()
    while groups and len(chosen) < (_MOST_ITEMS if field.is_list else 1):
        # Overlapping phrases are one answer with doubtful ends.
        alike = [rows for rows in groups if rows is groups[0] or _is_variant(field, candidates, rows[0], groups[0][0])]
        mass = sum(odds[rows].sum() for rows in alike)
        if mass < 1 or mass < threshold * (1 + mass if field.is_list else remaining):
            break
        chosen.append(groups[0][0])
        groups, remaining = [rows for rows in groups if rows not in alike], remaining - mass
    near = [
        rows[0] for rows in groups if odds[rows].sum() > _RUNNER_UP_THRESHOLD * (remaining if field.is_list else total)
    ]
    return Decoded(chosen, [candidates.values[row] for row in near[:_RUNNERS_UP]])


def _is_variant(field: Field, candidates: Candidates, row: int, other: int) -> bool:
    if field.kind != "names":
        return False
    here, there = candidates.mentions[row], candidates.mentions[other]
    short, long = sorted((set(name_key(str(candidates.values[at])).split()) for at in (row, other)), key=len)
    return short <= long or bool(here and there and here.start < there.stop and there.start < here.stop)
