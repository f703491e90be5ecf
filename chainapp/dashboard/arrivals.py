"""What the latest documents were like: how many were unlike the reviewed ones, and how many had an event."""

import math
from typing import NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, Q

from chainapp.chain.fixed import NOVELTY
from chainapp.chain.policy.learned import NOVEL_STATE
from chainapp.models import Extraction, Run

RUNS_CHECKED = 200
EXTRACTIONS_READ = 1000
WINDOWS = (30, 100, 300)  # of the latest documents, so that a sudden change shows early and a mild one at all
LEAST_Z = 3  # standard errors
LARGE_DIFFERENCE, LARGE_RATIO = 0.2, 2


class Proportion(NamedTuple):
    part: int
    whole: int

    @property
    def share(self) -> float:
        return self.part / self.whole


def is_novel(run: Run) -> bool:
    return any(step.state == NOVEL_STATE for step in run.steps)


def novel_share() -> Proportion | None:
    """Of the latest documents that were compared with the reviewed ones, those that were unlike them."""
    runs = Run.objects.order_by("-pk").only("chain", "step_data")[:RUNS_CHECKED]
    novel = [is_novel(run) for run in runs if NOVELTY in run.chain.split()]
    return Proportion(sum(novel), len(novel)) if novel else None


def event_share_warning() -> str | None:
    """A warning if the share of documents with an event has changed greatly, and by more than chance."""
    has_event = ExpressionWrapper(Q(event_data__0__isnull=False), BooleanField())
    latest = Extraction.objects.filter(shown=True).order_by("-pk").values_list(has_event, flat=True)
    found = list(map(bool, latest[:EXTRACTIONS_READ]))
    splits = [(found[size:], found[:size]) for size in WINDOWS if len(found) >= size + WINDOWS[0]]
    pairs = [(Proportion(sum(old), len(old)), Proportion(sum(new), len(new))) for old, new in splits]
    clear = [(old, new) for old, new in pairs if is_large(old.share, new.share) and _z(old, new) >= LEAST_Z]
    if not clear:
        return None
    old, new = max(clear, key=lambda pair: _z(*pair))
    return (
        f"The share of documents with an event has {'jumped' if new.share > old.share else 'collapsed'}: "
        f"{new.share:.0%} of the latest {new.whole}, against {old.share:.0%} of the {old.whole} before. "
        "Unless the news or the sources have changed, look at the latest versions."
    )


def is_large(before: float, after: float) -> bool:
    """Whether a change in a share would matter to a desk."""
    low, high = sorted((before, after))
    return high > low and (high - low >= LARGE_DIFFERENCE or high >= LARGE_RATIO * low)


def _z(one: Proportion, other: Proportion) -> float:
    """The two-proportion z statistic, with Yates's correction, since a rare event leaves few in a short window."""
    pooled, inverse_size = (one.part + other.part) / (one.whole + other.whole), 1 / one.whole + 1 / other.whole
    return (abs(one.share - other.share) - inverse_size / 2) / math.sqrt(pooled * (1 - pooled) * inverse_size)
