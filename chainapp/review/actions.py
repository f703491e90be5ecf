"""Actions on one event, or on one document."""

from collections.abc import Collection
from uuid import UUID, uuid4

from django.db import transaction

from chainapp.documents import hooks
from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.events.joining import joined
from chainapp.models import Comment, Document, EventRecord, Trace, User
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.checking import checked
from chainapp.review.tracing import ConflictError, Draft, Review, Seen, Status, perform

Action = Trace.Action


def accept(user: User, document: Document, seen: Seen, key: UUID | None = None, *, as_shown: bool = False) -> Trace:
    """Accept the event. `as_shown` says that the user saw every field of its type, and so vouches for the unknown."""

    def change(draft: Draft) -> None:
        record = draft.get(seen)
        if as_shown and record.status != Status.ACCEPTED and (labelled := _labelled(record.value)) != record.value:
            record.value = labelled
        own_proposal = record.proposer_id == user.pk
        draft.accept(record)
        if own_proposal and record.status == Status.PROPOSED:
            raise UserError("You have accepted this event. The approval has to come from someone else.")

    return perform(user, document.pk, Action.ACCEPT, change, key)


def reject(user: User, document: Document, seen: Seen, key: UUID | None = None) -> Trace:
    return perform(user, document.pk, Action.REJECT, lambda draft: draft.mark(draft.get(seen), Status.REJECTED), key)


def ignore(user: User, document: Document, seen: Seen, key: UUID | None = None) -> Trace:
    return perform(user, document.pk, Action.IGNORE, lambda draft: draft.mark(draft.get(seen), Status.IGNORED), key)


def edit(user: User, document: Document, seen: Seen, event: Event, key: UUID | None = None) -> Trace:
    """Replace the event's value. It keeps its verdict, or its lack of one, but is no longer ignored."""

    def change(draft: Draft) -> None:
        record = draft.get(seen)
        _revalue(draft, record, checked(event, document.text, record.value))

    return perform(user, document.pk, Action.EDIT, change, key)


def add(user: User, document: Document, event: Event, key: UUID | None = None, *, complete: bool = True) -> Trace:
    """Add a missed event. A complete one is accepted at once; any other waits to be filled in."""

    def change(draft: Draft) -> None:
        record = EventRecord.of(checked(event, document.text), document=draft.document)
        draft.records.append(record)
        if complete:
            draft.accept(record)

    return perform(user, document.pk, Action.ADD, change, key)


def split(user: User, document: Document, seen: Seen, key: UUID | None = None) -> Trace:
    """Add a copy of the event to be edited into the second. It has no numbers or notes, so that none counts twice."""

    def change(draft: Draft) -> None:
        record = draft.get(seen)
        copy = record.value.but(killed=None, wounded=None, killed_span=None, wounded_span=None, confidence=None)
        fields = map(current_knowledge().codebook.field, copy.fields)
        copy = copy.without_fields(field.name for field in fields if field and field.kind in ("number", "text"))
        draft.records.append(EventRecord.of(copy, document=draft.document))

    return perform(user, document.pk, Action.SPLIT, change, key, source=seen.event)


def join(user: User, document: Document, kept: Seen, other: Seen, key: UUID | None = None) -> Trace:
    """Make two events of one document into one. No one has judged the result, so it needs a verdict again."""

    def change(draft: Draft) -> None:
        first, second = draft.get(kept), draft.get(other)
        if first is second:
            raise UserError("An event cannot be joined to itself.")
        first.value = joined(first.value, second.value)
        draft.mark(first, Status.UNREVIEWED)
        draft.records.remove(second)

    return perform(user, document.pk, Action.JOIN, change, key, source=kept.event)


def nothing_here(user: User, document: Document, seen: Collection[Seen], key: UUID | None = None) -> Trace:
    """Say that the document reports no event, and reject those that it has. `seen` has to list them all."""

    def change(draft: Draft) -> None:
        records = [draft.get(one) for one in seen]
        if any(record not in records for record in draft.records):
            raise ConflictError("This document has an event that you have not seen. Nothing was changed.")
        for record in records:
            draft.mark(record, Status.REJECTED)
        draft.review_if_empty = Review.DONE

    return perform(user, document.pk, Action.NOTHING_HERE, change, key)


@transaction.atomic
def open_source(user: User, document: Document, key: UUID | None = None) -> Trace:
    """Note that the user needed the original. It is a sign about the events, and changes none of them."""
    fields = {"user": user, "document": document, "action": Action.OPEN_SOURCE}
    trace, is_new = Trace.objects.get_or_create(key=key or uuid4(), defaults=fields)
    if is_new:
        hooks.traces_added([trace])
    return trace


def comment(user: User, document: Document, text: str, key: UUID | None = None) -> Comment:
    text = text.replace("\0", "").replace("\r\n", "\n").strip()
    if not 0 < len(text) <= Comment.MAX_LENGTH:
        raise UserError(f"A comment has from 1 to {Comment.MAX_LENGTH:,} characters.")
    fields = {"user": user, "document": document, "text": text}
    return Comment.objects.get_or_create(key=key or uuid4(), defaults=fields)[0]


def _labelled(event: Event) -> Event:
    """The event with "unknown" in those of the desk's own fields that nothing has filled in."""
    codebook = current_knowledge().codebook
    event = codebook.updated(event)
    blank = [field.name for field in codebook.fields_of(event.type) if field.kind != "text" and not field.is_built_in]
    return event.but(fields={**dict.fromkeys(blank), **event.fields})


def _revalue(draft: Draft, record: EventRecord, event: Event) -> None:
    if event == record.value:
        return
    vouched_for = record.status in (Status.ACCEPTED, Status.PROPOSED)
    record.value = event
    if record.status != Status.REJECTED:
        draft.mark(record, Status.UNREVIEWED)
    if vouched_for:  # by the editor now, so a desk that asks for two people needs the second again
        draft.accept(record)
