"""Bringing stored events up to date after a type, a field or a choice was renamed."""

from django.db import transaction
from django.db.models import Q

from chainapp.documents.hooks import events_changed
from chainapp.documents.locking import lock_documents
from chainapp.events import Codebook, Event
from chainapp.models import EventRecord
from chainapp.registry.knowledge import current_knowledge

_BATCH = 500


def rewrite_events(keys: list[str] | None = None) -> None:
    """The `retype` job. It takes a batch to a transaction."""
    last = 0
    while True:
        codebook = current_knowledge().codebook
        former = list(codebook.former_types)
        suspect = Q(type__in=former) | Q(data__type__in=former) | Q(data__has_key="fields")
        suspect |= Q(combined__event__has_key="fields")
        if not (batch := list(EventRecord.objects.filter(suspect, pk__gt=last).order_by("pk")[:_BATCH])):
            return
        if stale := [record.pk for record in batch if _update(record, codebook)]:
            _rewrite(stale, codebook)
        last = batch[-1].pk


@transaction.atomic
def _rewrite(pks: list[int], codebook: Codebook) -> None:
    events = EventRecord.objects.filter(pk__in=pks)
    lock_documents(events)  # or a review that has already read an event would write its former names back
    records = [record for record in events if _update(record, codebook)]
    EventRecord.objects.bulk_update(records, ["data", "combined", "type"])
    events_changed(records)


def _update(record: EventRecord, codebook: Codebook) -> bool:
    """Change the record without saving it. False if it was up to date."""
    stored = (record.data, record.combined)
    record.data = codebook.updated(record.value).to_json()
    if record.combined:
        reconciled = codebook.updated(Event.from_json(record.combined["event"]))
        record.combined = record.combined | {"event": reconciled.to_json()}
    record.fill_columns()
    return stored != (record.data, record.combined)
