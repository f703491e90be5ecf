"""The conditions of a filter that another table answers: words, a source, a place and an actor."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from django.db import connection
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.expressions import Combinable, RawSQL
from django.db.models.lookups import In

from chainapp.models import EventRecord
from chainapp.models.events import COUNTED_AS
from chainapp.models.finding import TICKETS, Ticket

FEW = 2000  # ids, which are quicker to list than to leave to the database
_GLANCE = 30  # ids, among one ticket in 256. A set with that many is all but sure to have more than FEW

# The ORM would take as long to build these as the database takes to run them.
_COUNTED_FOR = f"SELECT coalesce(lead, id) FROM {EventRecord._meta.db_table} AS report WHERE document_id IN ({{}})"
_NONE_EARLIER = f"""NOT EXISTS (SELECT 1 FROM {EventRecord._meta.db_table}
    WHERE coalesce(lead, id) = coalesce(report.lead, report.id) AND document_id < report.document_id AND {{}})"""


@dataclass(frozen=True)
class Link:
    """The events that meet a condition. Neither database can tell how many they are, so this finds out first."""

    ids: RawSQL

    @classmethod
    def of(cls, ids: QuerySet[Any, Any]) -> Self:
        return cls(RawSQL(*ids.query.sql_with_params()))

    @cached_property
    def first(self) -> list[int]:
        """Up to FEW of the ids, in no order."""
        return self._fetch(self.ids.sql, FEW)

    @cached_property
    def is_few(self) -> bool:
        """Whether there are few ids. PostgreSQL reads all of a word's ids to list any, so a sample comes first."""
        return self.drawn(0, TICKETS // 256, most=_GLANCE) is not None and len(self.first) < FEW

    def holds(self, column: str) -> In:
        """The condition that a column is among the ids, by a query plan that suits their number."""
        return In(F(column), listed(self.first)) if self.is_few else In(_tested(F(column)), self.ids)

    def on_reports(self) -> In:
        return self.holds("id")

    def on_incidents(self) -> In | Exists:
        return self.holds("id")  # the event that is counted has the names of all its reports

    def part(self, ids: list[int]) -> In:
        """Of the incidents that meet it, those that belong to these of its ids. Each belongs to just one."""
        return In(F("id"), listed(ids))

    def drawn(self, start: int, stop: int, most: int) -> list[int] | None:
        """The ids whose tickets are in a range, or None if there are `most` or more."""
        ticket = Ticket.template % {"expressions": "id"}
        in_range = f"SELECT id FROM linked WHERE {ticket} >= {start} AND {ticket} < {stop}"
        found = self._fetch(f"WITH linked (id) AS ({self.ids.sql}) {in_range}", most)
        return found if len(found) < most else None

    def _fetch(self, query: str, most: int) -> list[int]:
        with connection.cursor() as cursor:
            cursor.execute(f"{query} LIMIT {most}", self.ids.params)
            return [pk for (pk,) in cursor.fetchall()]


class DocumentLink(Link):
    """A link whose ids are those of documents. An incident meets it through any of its reports."""

    def on_reports(self) -> In:
        return self.holds("document_id")

    def on_incidents(self) -> In | Exists:
        if self.is_few:
            return In(F("id"), RawSQL(_COUNTED_FOR.format(listed(self.first).sql), []))
        reports = EventRecord.objects.annotate(counted=COUNTED_AS)
        return Exists(reports.filter(self.on_reports(), counted=_tested(OuterRef("pk"))))

    def part(self, ids: list[int]) -> In:
        """The incidents whose first matching document is among the ids. With any, the much reported would dominate."""
        column = "document_id + 0" if connection.vendor == "sqlite" else "document_id"  # as in `_tested`
        matches = f"{column} IN ({self.ids.sql})"
        firsts = f"{_COUNTED_FOR.format(listed(ids).sql)} AND {_NONE_EARLIER.format(matches)}"
        return In(F("id"), RawSQL(firsts, self.ids.params))


def listed(ids: list[int]) -> RawSQL:
    """A list of ids as raw SQL, because the ORM takes longer over a list than the database does."""
    return RawSQL(", ".join(map(str, ids or [0])), [])


def _tested(column: F) -> Combinable:
    """The column plus 0, which makes SQLite test rows in an index's order and stop early, and not sort them all."""
    return column + 0 if connection.vendor == "sqlite" else column
