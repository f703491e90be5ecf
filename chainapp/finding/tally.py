"""Counting the events of a filter in bounded time."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, QuerySet

from chainapp.models import EventRecord

SAMPLE = 5000


@dataclass(frozen=True)
class Tally:
    counts: dict[tuple[Any, ...], float]  # how many events have each combination of values
    examples: dict[tuple[Any, ...], int]  # the id of one of them
    estimated: bool

    @property
    def total(self) -> float:
        return sum(self.counts.values())


def tally(events: QuerySet[EventRecord], *columns: str, exact: bool = False) -> Tally:
    """Exact for up to SAMPLE events. Past that it is estimated from a random SAMPLE of them, unless `exact`.

    It is quickest for the columns in the index `events_by_lot`.
    """
    if exact:
        groups = events.values_list(*columns).annotate(Count("pk"), Max("pk")).order_by()
        return Tally({row[:-2]: row[-2] for row in groups}, {row[:-2]: row[-1] for row in groups}, estimated=False)
    rows = list(events.order_by("lot").values_list(*columns, "lot", "pk")[: SAMPLE + 1])
    estimated = len(rows) > SAMPLE
    # Lots are uniform between 0 and 1, so the first that was left out is the share of the events that were drawn.
    share = rows.pop()[-2] if estimated else 1
    drawn = [row[:-2] for row in rows]
    counts = {values: count / share for values, count in Counter(drawn).items()}
    return Tally(counts, {values: row[-1] for values, row in zip(drawn, rows, strict=True)}, estimated)
