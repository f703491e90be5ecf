"""What follows when events or traces are written. They are called inside the transaction that wrote them."""

from collections.abc import Collection, Sequence

from django.db import transaction

from chainapp.finding.mentions import index_mentions
from chainapp.jobs.queue import enqueue
from chainapp.models import Document, EventRecord, Trace


def events_changed(records: Sequence[EventRecord]) -> None:
    """These events were created, or their value or status changed."""
    index_mentions(records)
    _incidents_affected({record.document_id for record in records})


def deleted(instance: Document | EventRecord) -> None:
    """Django calls this, because events also go by cascade."""
    _incidents_affected([instance.pk if isinstance(instance, Document) else instance.document_id])


def traces_added(traces: Sequence[Trace]) -> None:
    """Analysts, or `teach`, did these things."""
    enqueue("judge", [trace.document_id for trace in traces])


def _incidents_affected(documents: Collection[int]) -> None:
    """Counts are put right as soon as the change is committed. If that fails, the job does the same."""
    from chainapp.incidents.settling import settle_if_grouped  # `extract` has no time to import it

    if documents:
        enqueue("group", documents)
        transaction.on_commit(lambda: settle_if_grouped(documents), robust=True)
