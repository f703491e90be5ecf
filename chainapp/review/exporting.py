"""Exporting an event that one has seen, and left as it was, is a weak sign that it is right."""

from django.db import transaction

from chainapp.documents import hooks
from chainapp.models import EventRecord, Trace, User
from chainapp.search.filters import EventFilter
from chainapp.search.paging import page_of


@transaction.atomic
def record_export(user: User, wanted: EventFilter) -> None:
    """Add an export trace, once, to each document with an unreviewed event on the first page: the rest was unseen."""
    shown = page_of(wanted.events()).records
    documents = {record.document_id for record in shown if record.status == EventRecord.Status.UNREVIEWED}
    earlier = Trace.objects.filter(document__in=documents, action=Trace.Action.EXPORT)
    documents -= set(earlier.values_list("document", flat=True))
    traces = [Trace(user=user, document_id=pk, action=Trace.Action.EXPORT) for pk in sorted(documents)]
    hooks.traces_added(Trace.objects.bulk_create(traces))
