"""Counting the events of a filter in bounded time."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, Q, QuerySet

from chainapp.models import EventRecord
from chainapp.models.finding import TICKETS
from chainapp.search.filters import EventFilter

SAMPLE = 5000
LEAST_SAMPLE = 1000
TESTED = 15_000  # events. A larger desk's sample is what this many would give, within the bounds above
PILOT = 500  # events that show how broad a filter is
BROAD = 0.15  # the share of events that must pass a filter's own columns for it to be drawn by a link
MAX_DRAWN = 20_000  # ids of a link at a time

Sample = tuple[list[Any], float]  # rows, and their share of all


@dataclass(frozen=True)
class Tally:
    counts: dict[tuple[Any, ...], float]  # how many events have each combination of values
    examples: dict[tuple[Any, ...], int]  # the id of one of them
    estimated: bool

    @property
    def total(self) -> float:
        return sum(self.counts.values())


def tally(wanted: EventFilter, *columns: str, within: Q | None = None, exact: bool = False) -> Tally:
    """Count a filter's events: exactly if they are few or `exact`, and otherwise from a random sample.

    It is quickest for the columns in the index `events_by_lot`.
    """
    every = EventRecord.objects.filter(wanted.own_columns(), within or Q())
    if exact:
        groups = every.filter(*wanted.linked()).values_list(*columns).annotate(Count("pk"), Max("pk")).order_by()
        return Tally({row[:-2]: row[-2] for row in groups}, {row[:-2]: row[-1] for row in groups}, estimated=False)
    rows, share = _draw(every.values_list(*columns, "pk", "lot"), wanted)
    drawn = [row[:-2] for row in rows]
    counts = {values: count / share for values, count in Counter(drawn).items()}
    examples = {values: row[-2] for values, row in zip(drawn, rows, strict=True)}
    return Tally(counts, examples, estimated=share < 1)


def _draw(rows: QuerySet[EventRecord, Any], wanted: EventFilter) -> Sample:
    size = EventRecord.objects.aggregate(last=Max("pk", default=0))["last"]
    if size <= TESTED:
        return _by_lot(rows.filter(*wanted.linked()), SAMPLE)
    breadth = rows.filter(lot__lt=PILOT / size).count() / PILOT
    is_broad = breadth >= BROAD and not any(link.is_few for link in wanted.links[1:])
    if wanted.links and is_broad and (sample := _by_link(rows, wanted, size)):
        return sample
    most = LEAST_SAMPLE if wanted.links else min(max(int(breadth * TESTED), LEAST_SAMPLE), SAMPLE)
    return _by_lot(rows.filter(*wanted.linked()), most)


def _by_lot(rows: QuerySet[EventRecord, Any], most: int) -> Sample:
    """Sample the rows with the lowest lots. Lots are uniform on 0 to 1, so the last lot is the sampling rate."""
    found = list(rows.order_by("lot")[: most + 1])
    return (found[:most], found[most][-1]) if len(found) > most else (found, 1)


def _by_link(rows: QuerySet[EventRecord, Any], wanted: EventFilter, size: int) -> Sample | None:
    """Sample a share of the first link's ids, widened until it has enough. By lot, many rows would fail the link."""
    found: list[Any] = []
    aim = 1.1 * LEAST_SAMPLE
    start, stop = 0, math.ceil(aim * TICKETS / size)  # enough if every event matches
    while len(found) < LEAST_SAMPLE and start < TICKETS:
        if (ids := wanted.links[0].drawn(start, stop, MAX_DRAWN)) is None:
            return None
        found += rows.filter(*wanted.linked(ids)) if ids else ()
        start, stop = stop, min(math.ceil(stop * aim / max(len(found), 1)), TICKETS)
    return found, start / TICKETS
