"""The desk's stored events with their texts, for matching and searching."""

import datetime
from collections import defaultdict
from collections.abc import Collection

from django.db import connection
from django.db.models import Case, Value, When

from chainapp.events import Event
from chainapp.events.comparison import is_area
from chainapp.incidents.report_text import ReportText
from chainapp.models import Document, EventRecord
from chainapp.search.ranking import Ranker

RESULTS = 10  # documents for a query
_DAYS_AROUND = datetime.timedelta(days=3)
# Every event asks this, and the ORM would take several times as long as the database.
# Adding nothing to the country keeps SQLite from reading all of its events, in place of a week's.
_SAME_TOWN = f"""SELECT document_id FROM {EventRecord._meta.db_table}
    WHERE date_end BETWEEN %s AND %s AND country || '' = %s AND place_name = %s
    ORDER BY date_end DESC, id DESC LIMIT %s"""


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
        """The documents that may report its event, from two indexes: by its words, and by its town and days."""
        return [*self._ranker.best(report.query, RESULTS), *_in_town(report.event)]

    def _read(self, documents: Collection[int]) -> dict[int, list[ReportText]]:
        events = defaultdict(list)
        standing = EventRecord.objects.filter(document__in=documents).exclude(status=EventRecord.Status.REJECTED)
        for pk, document, data in standing.order_by("pk").values_list("pk", "document", "data"):
            events[document].append((pk, Event.from_json(data)))
        written_in = Case(When(untranslated_text="", then="language"), default=Value("en"))
        texts = Document.objects.filter(pk__in=events).values_list("pk", "text", "title", "published", written_in)
        return {
            document: [
                ReportText(pk, document, event, text, title, published, position, language)
                for position, (pk, event) in enumerate(events[document])
            ]
            for document, text, title, published, language in texts
        }


def _in_town(event: Event) -> list[int]:
    """The documents with an event in its town, around its days."""
    date, place = event.date, event.place
    if not (date and place) or is_area(place) or not datetime.MINYEAR < date.end.year < datetime.MAXYEAR:
        return []
    days = str(date.end - _DAYS_AROUND), str(date.end + _DAYS_AROUND)
    with connection.cursor() as cursor:
        cursor.execute(_SAME_TOWN, [*days, place.country or "", place.name, RESULTS])
        return [pk for (pk,) in cursor.fetchall()]
