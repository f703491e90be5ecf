"""The desk's stored events with their texts, for matching and searching."""

import datetime
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db import connection
from django.db.models import Case, Value, When

from chainapp.events import Event, Place
from chainapp.events.comparison import is_area
from chainapp.incidents.report_text import ReportText
from chainapp.models import Document, EventRecord
from chainapp.registry.actors import current_names
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.full_text import Sql
from chainapp.search.ranking import Ranker

RESULTS = 10  # documents for a query
_FEW = 5
_DAYS_AROUND = datetime.timedelta(days=3)
_UNDATED = 5000  # of the latest events, among which one with no date looks for its copies
# Every event asks these, and the ORM would take several times as long as the database.
# Adding nothing to the country keeps SQLite from reading all of its events, in place of a week's.
_LATEST = f"""SELECT * FROM (SELECT document_id FROM {EventRecord._meta.db_table}
    WHERE {{}} AND country || '' = %s AND {{}} ORDER BY date_end DESC, id DESC LIMIT {{}}) AS latest"""


class ReportArchive:
    """Loads and searches reports. It caches what it has read, so make a new one for each job."""

    def __init__(self) -> None:
        self._reports: dict[int, list[ReportText]] = {}
        self._ranker = Ranker()

    def of(self, documents: Collection[int]) -> list[list[ReportText]]:
        """For each document, the reports of its events that nobody has rejected. A report's id is its event's."""
        if unread := {pk for pk in documents if pk not in self._reports}:
            self._reports |= {pk: [] for pk in unread} | self._read(unread)
        return [self._reports[pk] for pk in documents]

    def search(self, query: str) -> list[list[ReportText]]:
        return self.of(self._ranker.best(query, RESULTS))

    def candidates(self, report: ReportText) -> list[int]:
        """The documents that may report its event, from two indexes: by its words, and by its days and place."""
        return [*self._ranker.best(report.query, RESULTS), *_nearby(report)]

    def _read(self, documents: Collection[int]) -> dict[int, list[ReportText]]:
        events, names, codebook = defaultdict(list), current_names(), current_knowledge().codebook
        standing = EventRecord.objects.filter(document__in=documents).exclude(status=EventRecord.Status.REJECTED)
        for pk, document, data in standing.order_by("pk").values_list("pk", "document", "data"):
            events[document].append((pk, names.applied(codebook.updated(Event.from_json(data)))))
        written_in = Case(When(untranslated_text="", then="language"), default=Value("en"))
        columns = "pk", "text", "title", "published", written_in, "source"
        texts = Document.objects.filter(pk__in=events).values_list(*columns)
        return {
            document: [
                ReportText(pk, document, event, text, title, published, position, language, source, codebook)
                for position, (pk, event) in enumerate(events[document])
            ]
            for document, text, title, published, language, source in texts
        }


def _nearby(report: ReportText) -> list[int]:
    """The documents with an event around its days that has all its values, its town, or its type and country."""
    event, place = report.event, report.event.place or Place("")
    if not event.date:
        when: Sql = "date_end IS NULL AND id > %s", [report.id - _UNDATED]
    elif datetime.MINYEAR < event.date.end.year < datetime.MAXYEAR:
        when = "date_end BETWEEN %s AND %s", [str(event.date.end - _DAYS_AROUND), str(event.date.end + _DAYS_AROUND)]
    else:
        return []
    tolls = [-1 if count is None else count for count in (event.killed, event.wounded)]
    same_values = "type = %s AND coalesce(killed, -1) = %s AND coalesce(wounded, -1) = %s AND place_name = %s"
    keys: list[tuple[str, list[Any], int]] = [(same_values, [event.type, *tolls, place.name], _FEW)]
    if event.date and event.place and not is_area(place):
        keys.append(("place_name = %s", [place.name], RESULTS))
    if event.date and place.country:
        keys.append(("type = %s AND lead IS NULL", [event.type], _FEW))
    with connection.cursor() as cursor:
        cursor.execute(
            " UNION ALL ".join(_LATEST.format(when[0], condition, most) for condition, _, most in keys),
            [value for _, values, _ in keys for value in (*when[1], place.country or "", *values)],
        )
        return [pk for (pk,) in cursor.fetchall()]
