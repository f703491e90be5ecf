"""What follows when events or traces are written. Both are called inside the transaction that wrote them."""

from collections.abc import Sequence

from chainapp.finding.mentions import index_mentions
from chainapp.jobs.queue import enqueue
from chainapp.models import EventRecord, Trace


def events_changed(records: Sequence[EventRecord]) -> None:
    """These events were created, or their value or status changed."""
    index_mentions(records)


def traces_added(traces: Sequence[Trace]) -> None:
    """Analysts, or `teach`, did these things."""
    enqueue("judge", [trace.document_id for trace in traces])
