"""An archive of read documents behind the product's search. Import it only once a scratch desk is open."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from django.core.management import call_command

from benchmarks.corroborate.corpus import Extractions
from chainapp.events import Event, Submission
from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.report_text import ReportText, report_texts
from chainapp.models import Document, EventRecord
from chainapp.nlp.language import identify


class ScratchArchive:
    """Documents with their extracted events, stored in place of whatever the scratch desk held."""

    def __init__(self, documents: Iterable[Submission], extractions: Extractions) -> None:
        call_command("flush", interactive=False, verbosity=0)
        self.extractions = extractions
        self.ids = _store(dict.fromkeys(documents), extractions)
        self.search = cache(ReportArchive().search)

    def source(self, document: Submission) -> ReportText:
        """A document's first event, or a blank one, as a report that is not in the archive."""
        events = self.extractions[document] or (Event("shooting"),)
        return replace(report_texts(0, events, str(document.content), document.title)[0], language="en")


def _store(documents: Iterable[Submission], extractions: Extractions) -> dict[Submission, int]:
    rows = {
        one: Document(
            name=one.id,
            fingerprint=str(at),
            text=str(one.content),
            title=one.title,
            published=one.published,
            language=identify(str(one.content)) or "",
        )
        for at, one in enumerate(documents)
    }
    Document.objects.bulk_create(rows.values())
    EventRecord.objects.bulk_create(
        EventRecord.of(event, document=row) for one, row in rows.items() for event in extractions[one]
    )
    return {one: row.pk for one, row in rows.items()}
