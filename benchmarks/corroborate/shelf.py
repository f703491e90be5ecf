"""An archive of read documents behind the product's search. Import it only once a scratch desk is open."""

from collections.abc import Iterable
from functools import cache

from django.core.management import call_command

from benchmarks.corroborate.reading import Readings
from chainapp.events import Event, Submission
from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.report_text import Account, accounts_of
from chainapp.models import Document, EventRecord


class Shelf:
    """It takes the place of whatever the desk held."""

    def __init__(self, documents: Iterable[Submission], readings: Readings) -> None:
        call_command("flush", interactive=False, verbosity=0)
        self.readings = readings
        self.ids = _store(dict.fromkeys(documents), readings)
        self.search = cache(ReportArchive().search)

    def source(self, document: Submission) -> Account:
        """Its first event, or a blank one, as a document that is not in the archive."""
        events = self.readings[document] or (Event("shooting"),)
        return accounts_of(0, events, str(document.content), document.title)[0]


def _store(documents: Iterable[Submission], readings: Readings) -> dict[Submission, int]:
    rows = {
        one: Document(name=one.id, fingerprint=str(at), text=str(one.content), title=one.title)
        for at, one in enumerate(documents)
    }
    Document.objects.bulk_create(rows.values())
    EventRecord.objects.bulk_create(
        EventRecord.of(event, document=row) for one, row in rows.items() for event in readings[one]
    )
    return {one: row.pk for one, row in rows.items()}
