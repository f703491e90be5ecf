"""Counting the events of a filter in bounded time."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, QuerySet

from chainapp.models import EventRecord

SAMPLE = 5000
LEAST_SAMPLE = 1000
TESTED = 15_000  # events. Only a filter that has found fewer than LEAST_SAMPLE by then goes on


@dataclass(frozen=True)
class Tally:
    counts: dict[tuple[Any, ...], float]  # how many events have each combination of values
    examples: dict[tuple[Any, ...], int]  # the id of one of them
    estimated: bool

    @property
    def total(self) -> float:
        return sum(self.counts.values())


def tally(events: QuerySet[EventRecord], *columns: str, exact: bool = False) -> Tally:
    """Exact for a few events. For more it is estimated from a random sample, unless `exact`.

    It is quickest for the columns in the index `events_by_lot`.
    """
    if exact:
        groups = events.values_list(*columns).annotate(Count("pk"), Max("pk")).order_by()
        return Tally({row[:-2]: row[-2] for row in groups}, {row[:-2]: row[-1] for row in groups}, estimated=False)
    rows, share = _draw(events.order_by("lot").values_list(*columns, "pk", "lot"))
    drawn = [row[:-2] for row in rows]
    counts = {values: count / share for values, count in Counter(drawn).items()}
    examples = {values: row[-2] for values, row in zip(drawn, rows, strict=True)}
    return Tally(counts, examples, estimated=share < 1)


def _draw(by_lot: QuerySet[EventRecord, Any]) -> tuple[list[Any], float]:
    """The first rows, and their share of all. Lots are uniform from 0 to 1, so that is the lot at which they stop."""
    reach = min(TESTED / EventRecord.objects.aggregate(last=Max("pk", default=1))["last"], 1)
    rows, most = list(by_lot.filter(lot__lt=reach)[: SAMPLE + 1]), SAMPLE
    if len(rows) < LEAST_SAMPLE and reach < 1:
        rows += by_lot.filter(lot__gte=reach)[: LEAST_SAMPLE + 1 - len(rows)]
        most, reach = LEAST_SAMPLE, 1
    return (rows[:most], rows[most][-1]) if len(rows) > most else (rows, reach)
