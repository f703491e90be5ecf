"""Pages of events, latest date first. A page starts after a row and not at an offset, so the last is as quick as
the first, and events that arrive meanwhile make none repeat."""

import datetime
import re
from typing import NamedTuple

from django.db.models import QuerySet

from chainapp.finding.filters import FilterError
from chainapp.models import EventRecord

COUNT_UP_TO = 1000
_CURSOR = re.compile(r"(\d{4}-\d\d-\d\d)?_(\d{1,18})")


class Page(NamedTuple):
    records: list[EventRecord]
    next: str | None  # the `after` of the following page


def page_of(events: QuerySet[EventRecord], after: str = "", size: int = 50) -> Page:
    # Undated events come last, in a query of their own, because the two databases index NULL at opposite ends.
    dated, undated = events.filter(date_end__isnull=False), events.filter(date_end__isnull=True)
    if after:
        day, pk = _read(after)
        if day:
            dated = dated.filter(date_end__lte=day).exclude(date_end=day, pk__gte=pk)
        else:
            dated, undated = dated.none(), undated.filter(pk__lt=pk)
    records = list(dated.order_by("-date_end", "-pk")[: size + 1])
    records += undated.order_by("-pk")[: size + 1 - len(records)]
    if len(records) <= size:
        return Page(records, None)
    last = records[size - 1]
    return Page(records[:size], f"{last.date_end or ''}_{last.pk}")


def capped_count(events: QuerySet[EventRecord]) -> int:
    """Their number, or COUNT_UP_TO + 1 if there are more than that."""
    return events.values("pk")[: COUNT_UP_TO + 1].count()


def _read(cursor: str) -> tuple[datetime.date | None, int]:
    try:
        if match := _CURSOR.fullmatch(cursor):
            return datetime.date.fromisoformat(match[1]) if match[1] else None, int(match[2])
    except ValueError:
        pass
    raise FilterError("after", "This is not the address of a page of events. Start again from the first page.")
