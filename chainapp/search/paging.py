"""Keyset pagination: the last page is as quick as the first, and new rows make none repeat."""

import datetime
import re
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import Model, QuerySet

from chainapp.models import EventRecord
from chainapp.search.filters import EventFilter, FilterError

Row = TypeVar("Row", bound=Model)
PAGE_SIZE = 50
COUNT_UP_TO = 1000
_ENOUGH = 1200  # ids
_CURSOR = re.compile(r"(\d{4}-\d\d-\d\d)?_(\d{1,18})")


@dataclass(frozen=True)
class Page(Generic[Row]):
    records: list[Row]
    next: str | None  # the `after` of the following page


def page_of(
    events: QuerySet[EventRecord], after: str = "", size: int = PAGE_SIZE, load: QuerySet[EventRecord] | None = None
) -> Page[EventRecord]:
    """A page of events, latest date first. It is picked from an index, and then its rows are read through `load`."""
    # Undated events come last, in a query of their own, because the two databases index NULL at opposite ends.
    dated, undated = events.filter(date_end__isnull=False), events.filter(date_end__isnull=True)
    if after:
        day, pk = _read(after)
        if day:
            dated = dated.filter(date_end__lte=day).exclude(date_end=day, pk__gte=pk)
        else:
            dated, undated = dated.none(), undated.filter(pk__lt=pk)
    keys = list(dated.order_by("-date_end", "-pk").values_list("date_end", "pk")[: size + 1])
    keys += undated.order_by("-pk").values_list("date_end", "pk")[: size + 1 - len(keys)]
    ids = [pk for _, pk in keys[:size]]
    records = (EventRecord.objects if load is None else load).in_bulk(ids)
    following = f"{keys[size - 1][0] or ''}_{ids[-1]}" if len(keys) > size else None
    return Page([records[pk] for pk in ids if pk in records], following)


def newest_first(rows: QuerySet[Row], after: str = "", size: int = PAGE_SIZE) -> Page[Row]:
    records = list((rows.filter(pk__lt=_read(after)[1]) if after else rows).order_by("-pk")[: size + 1])
    return Page(records[:size], f"_{records[size - 1].pk}" if len(records) > size else None)


def capped_count(rows: QuerySet[Any]) -> int:
    """The number of rows, or COUNT_UP_TO + 1 if there are more than that."""
    return rows.values("pk")[: COUNT_UP_TO + 1].count()


def count_events(wanted: EventFilter) -> int:
    """The capped count of a filter's events. The first of a link's many ids usually have enough, and are quick."""
    if wanted.links and not wanted.links[0].is_few:
        some = EventRecord.objects.filter(wanted.own_columns(), *wanted.linked(wanted.links[0].first[:_ENOUGH]))
        if some.count() > COUNT_UP_TO:
            return COUNT_UP_TO + 1
    return capped_count(wanted.events())


def count_documents(wanted: EventFilter) -> int:
    """The capped count of a filter's documents."""
    if wanted.words and not wanted.source:
        return min(len(wanted.words.first), COUNT_UP_TO + 1) if wanted.words.is_few else COUNT_UP_TO + 1
    return capped_count(wanted.documents())


def _read(cursor: str) -> tuple[datetime.date | None, int]:
    try:
        if match := _CURSOR.fullmatch(cursor):
            return datetime.date.fromisoformat(match[1]) if match[1] else None, int(match[2])
    except ValueError:
        pass
    raise FilterError("after", "This is not the address of a page. Start again from the first page.")
