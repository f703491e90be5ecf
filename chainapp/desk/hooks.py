"""What follows when events or traces are written. Both are called inside the transaction that wrote them."""

from collections.abc import Sequence

from chainapp.models import EventRecord, Trace


def events_changed(records: Sequence[EventRecord]) -> None:
    """These events were created, or their value or status changed."""


def traces_added(traces: Sequence[Trace]) -> None:
    """Analysts, or `teach`, did these things."""
