"""The incidents that a query's filters and order select."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Max, Q, QuerySet

from chainapp.ask.archive import DocumentArchive
from chainapp.ask.description import described
from chainapp.ask.fields import DESCRIPTION, FIELDS, any_of
from chainapp.ask.names import NameTest
from chainapp.ask.query import BY_MEASURE, Condition, QueryError, TableQuery, ends_of
from chainapp.ask.query_field import WHOLE_EVENT, QueryField
from chainapp.events.comparison import index_key
from chainapp.models import EventRecord
from chainapp.search.filters import EventFilter, counted_events
from chainapp.search.links import listed

Events = QuerySet[EventRecord]
FEW = 1000  # incidents, which are loaded whole. More are added up in the database
MAX_READ = 100_000  # incidents whose JSON one question may read


class Cell(NamedTuple):
    """Incidents that are alike in the columns that were asked for."""

    record: EventRecord  # the newest of them, with only those columns
    size: int


@dataclass(frozen=True)
class Selection:
    events: Events  # one for each incident
    fits: dict[int, float] = field(default_factory=dict)  # how well each fits the description, if there is one

    @cached_property
    def records(self) -> list[EventRecord] | None:
        """All of them, if they are few."""
        ids = list(self.events.values_list("pk", flat=True)[: FEW + 1])
        return list(EventRecord.objects.filter(_among(ids)).order_by("-pk")) if len(ids) <= FEW else None

    def cells(self, *fields: QueryField) -> list[Cell]:
        """The incidents, with what these fields need of them."""
        if self.records is not None:
            return [Cell(record, 1) for record in self.records]
        columns = {"status", *(column for one in fields for column in one.columns)}
        if columns.issuperset(WHOLE_EVENT):
            return [Cell(record, 1) for record in _read(self.events)]
        rows = self.events.values_list(*columns).annotate(Count("pk"), Max("pk")).order_by()
        return [Cell(EventRecord(pk=pk, **dict(zip(columns, row, strict=True))), size) for *row, size, pk in rows]

    def narrowed(self, conditions: Sequence[Condition]) -> "Selection":
        return Selection(filtered(self.events, conditions), self.fits)


def select(query: TableQuery, archive: DocumentArchive, among: Events | None = None) -> Selection:
    """The query's incidents. By default they are chosen among all that are not rejected."""
    events = filtered(EventFilter().events() if among is None else among, query.filters)
    fits = {}
    if words := query.values_of(DESCRIPTION):
        fits = described(words[0], query.field, events, archive)
        events = counted_events().filter(_among(fits))
    if query.order_by not in ("", BY_MEASURE) and query.limit:
        events = counted_events().filter(_among(_leading(events, query)))
    return Selection(events, fits)


def filtered(events: Events, conditions: Sequence[Condition]) -> Events:
    # Those that have to read each event come last, when the fewest are left.
    for condition in sorted(conditions, key=lambda one: FIELDS[one.field].where is None):
        if condition.field != DESCRIPTION:
            events = events.filter(_meeting(condition, events))
    return events


def _meeting(condition: Condition, events: Events) -> Q:
    """An event whose country is unknown is not outside Mali, but one that names no group is not by the Front."""
    one = FIELDS[condition.field]
    known = one.known or Q()
    if one.where and (condition.values or one.known):
        holds = any_of(map(one.where, condition.values)) if condition.values else known
    else:
        assert one.read
        tests = [_test(one, value) for value in condition.values] or [lambda _: True]
        values = {record.pk: one.read(record) for record in _read(events.filter(known))}
        holds = _among(pk for pk, some in values.items() if any(test(value) for test in tests for value in some))
        known = _among(pk for pk, some in values.items() if some)
    if not condition.negated:
        return holds
    return ~holds if one.kind == "names" or not condition.values else known & ~holds


def _test(one: QueryField, wanted: str) -> Callable[[Any], bool]:
    if one.kind == "names":
        return NameTest(wanted)
    if one.kind == "number":
        return lambda number: is_within(number, wanted)
    return lambda value: index_key(value) == index_key(wanted)


def is_within(number: float, bounds: str) -> bool:
    low, high = ends_of(bounds)
    is_open_end = bounds.startswith(("<", ">")) and number == float(low or high)
    return not is_open_end and float(low or "-inf") <= number <= float(high or "inf")


def sort_key(one: QueryField, record: EventRecord) -> Any:
    """What an event is ordered by, or None if that is unknown."""
    assert one.read
    return record.date_end if one.kind == "date" else next(iter(one.read(record)), None)


def _leading(events: Events, query: TableQuery) -> list[int]:
    """The first events in the query's order, of each group if it has groups, and those that tie with the last."""
    by, limit = FIELDS[query.order_by], query.limit or 1
    events = events.filter(by.known or Q())
    groups: dict[str, list[tuple[Any, int]]] = defaultdict(list)
    if by.expression is not None and not query.group_by:
        keyed = events.annotate(key=by.expression).order_by("key" if query.ascending else "-key")
        groups[""] = list(keyed.values_list("key", "pk")[:FEW])
    else:
        read = FIELDS[query.group_by].read if query.group_by else None
        for record in (one for one in _read(events) if sort_key(by, one) is not None):
            for value in read(record) if read else [""]:
                groups[index_key(getattr(value, "name", str(value)))].append((sort_key(by, record), record.pk))
    ordered = [sorted(pairs, reverse=not query.ascending) for pairs in groups.values()]
    return [pk for pairs in ordered for n, (key, pk) in enumerate(pairs) if n < limit or key == pairs[limit - 1][0]]


def _read(events: Events) -> Iterable[EventRecord]:
    if events.values("pk")[: MAX_READ + 1].count() > MAX_READ:
        raise QueryError(f"That would read more than {MAX_READ:,} events. Name a country, a type or a period.")
    return events.iterator()


def _among(ids: Iterable[int]) -> Q:
    return Q(pk__in=listed(list(ids)))
