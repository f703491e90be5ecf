"""Changing the tree of event types. No change loses an event."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Q

from chainapp.documents.hooks import events_changed
from chainapp.documents.locking import lock_documents
from chainapp.errors import UserError
from chainapp.jobs.queue import enqueue
from chainapp.models import EventRecord, EventType, FormerTypeName
from chainapp.registry.knowledge import current_knowledge, knowledge_changed

LONGEST_NAME = 60
_BATCH = 500


def tree() -> Iterator[tuple[EventType, int]]:
    """Each type with its depth, every parent before its children."""
    lineage = current_knowledge().types.lineage
    for type_ in sorted(EventType.objects.select_related("parent"), key=lambda found: lineage(found.name)[::-1]):
        yield type_, len(lineage(type_.name)) - 1


@transaction.atomic
def add(typed: str, parent: EventType | None = None) -> EventType:
    type_ = EventType.objects.create(name=_free_name(typed), parent=parent)
    knowledge_changed()
    return type_


@transaction.atomic
def rename(type_: EventType, typed: str) -> None:
    former, name = type_.name, _free_name(typed, type_)
    if name != former:
        EventType.objects.filter(pk=type_.pk).update(name=name)
        _succeed(former, type_)


@transaction.atomic
def move(type_: EventType, parent: EventType | None) -> None:
    if parent and parent.name in current_knowledge().types.family(type_.name):
        raise UserError("A type cannot go under itself, or under a type that is below it.")
    EventType.objects.filter(pk=type_.pk).update(parent=parent)
    knowledge_changed()


@transaction.atomic
def remove(type_: EventType, successor: EventType | None) -> None:
    """Delete a type. Its events and triggers pass to the successor; without one, its events keep their type."""
    if successor == type_:
        raise UserError("Choose another type to merge it into.")
    if not EventType.objects.exclude(pk=type_.pk).exists():
        raise UserError("A desk needs at least one type.")
    type_.children.update(parent=type_.parent)
    if successor:
        type_.former_names.update(type=successor)
        edited = set(successor.trigger_edits.values_list("language", "kind", "phrase"))
        moving = [
            edit.pk for edit in type_.trigger_edits.all() if (edit.language, edit.kind, edit.phrase) not in edited
        ]
        type_.trigger_edits.filter(pk__in=moving).update(type=successor)
        _succeed(type_.name, successor)
    type_.delete()
    knowledge_changed()


def retype_events(keys: list[str]) -> None:
    """The job that moves events from former types to their successors, a batch to a transaction."""
    last = 0
    while True:
        successors = dict(FormerTypeName.objects.values_list("name", "type__name"))
        stale = EventRecord.objects.filter(Q(type__in=successors) | Q(data__type__in=list(successors)), pk__gt=last)
        if not (batch := list(stale.order_by("pk").values_list("pk", flat=True)[:_BATCH])):
            return
        _retype(batch, successors)
        last = batch[-1]


@transaction.atomic
def _retype(pks: list[int], successors: dict[str, str]) -> None:
    events = EventRecord.objects.filter(pk__in=pks)
    lock_documents(events)  # or a review that has already read an event would write its former type back
    records = list(events)
    for record in records:
        for data in (record.data, *([record.combined["event"]] if record.combined else [])):
            data["type"] = successors.get(data["type"], data["type"])
        record.fill_columns()
    EventRecord.objects.bulk_update(records, ["data", "combined", "type"])
    events_changed(records)


def _succeed(former: str, successor: EventType) -> None:
    FormerTypeName.objects.update_or_create(name=former, defaults={"type": successor})
    enqueue("retype")
    knowledge_changed()


def _free_name(typed: str, owner: EventType | None = None) -> str:
    """Normalise and validate a type's name, and release it from any former type that had it."""
    name = " ".join(typed.lower().split())
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise UserError(f"Give the type a name of at most {LONGEST_NAME} characters.")
    if EventType.objects.filter(name__iexact=name).exclude(pk=owner.pk if owner else 0).exists():
        raise UserError(f"There is already a type called “{name}”.")
    former = FormerTypeName.objects.filter(name=name).first()
    if former and former.type != owner and EventRecord.objects.filter(type=name).exists():
        raise UserError(f"Events of the former type “{name}” are still being moved. Try again in a moment.")
    FormerTypeName.objects.filter(name=name).delete()
    return name
