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
    """Index the names and update the incidents of events that were created, or whose value or status changed."""
    index_mentions(records)
    _incidents_affected({record.document_id for record in records})


def deleted(instance: Document | EventRecord, **_: object) -> None:
    """Update the incidents of a deleted document or event. A signal handler, because events also go by cascade."""
    _incidents_affected([instance.pk if isinstance(instance, Document) else instance.document_id])


def traces_added(traces: Sequence[Trace]) -> None:
    """Queue the documents of new traces, from analysts or from `teach`, to have their rewards derived."""
    enqueue("judge", [trace.document_id for trace in traces])


def _incidents_affected(documents: Collection[int]) -> None:
    """Queue the documents for grouping, and settle their counts on commit. If that fails, the job does the same."""
    if documents:
        enqueue("group", documents)
        vars(_unsettled).setdefault("documents", set()).update(documents)
        transaction.on_commit(_settle, robust=True)


def _settle() -> None:
    if documents := vars(_unsettled).pop("documents", None):
        events_committed.send(Document, documents=documents)
