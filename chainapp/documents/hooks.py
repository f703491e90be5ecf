"""What follows when events or traces are written. They are called inside the transaction that wrote them."""

import threading
from collections.abc import Collection, Sequence

from django.db import transaction
from django.dispatch import Signal

from chainapp.jobs.queue import enqueue
from chainapp.models import Document, EventRecord, Trace
from chainapp.search.name_index import index_mentions

# Sent with `documents` once changes to their events are committed. Incidents answer it by settling their counts.
events_committed = Signal()

_unsettled = threading.local()  # so that a transaction which changes many events settles their documents once


def events_changed(records: Sequence[EventRecord]) -> None:
    """These events were created, or their value or status changed."""
    index_mentions(records)
    _incidents_affected({record.document_id for record in records})


def deleted(instance: Document | EventRecord, **_: object) -> None:
    """Django calls this, because events also go by cascade."""
    _incidents_affected([instance.pk if isinstance(instance, Document) else instance.document_id])


def traces_added(traces: Sequence[Trace]) -> None:
    """Analysts, or `teach`, did these things."""
    enqueue("judge", [trace.document_id for trace in traces])


def _incidents_affected(documents: Collection[int]) -> None:
    """Counts are put right as soon as the change is committed. If that fails, the job does the same."""
    if documents:
        enqueue("group", documents)
        vars(_unsettled).setdefault("documents", set()).update(documents)
        transaction.on_commit(_settle, robust=True)


def _settle() -> None:
    if documents := vars(_unsettled).pop("documents", None):
        events_committed.send(Document, documents=documents)
