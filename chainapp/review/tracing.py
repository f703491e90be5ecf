"""What every action shares: a lock, a check for conflicts, and a trace of what changed."""

import uuid
from collections.abc import Callable
from typing import Any, NamedTuple

from django.db import transaction

from chainapp.documents import hooks
from chainapp.errors import UserError
from chainapp.models import Document, EventRecord, ReviewRules, Trace, User

Status, Review = EventRecord.Status, Document.Review
State = dict[str, Any]

EVENT_GONE = "That event has been joined to another, or replaced. Nothing was changed."


class ConflictError(UserError):
    """Someone else got there first. Nothing was changed."""


class Seen(NamedTuple):
    """An event as the user last saw it."""

    event: int
    revision: int


def state_of(record: EventRecord) -> State:
    """A snapshot of the record, with all that undo needs to bring it back."""
    return {
        "status": str(record.status),
        "data": record.data,
        "proposer": record.proposer_id,
        "extraction": record.extraction_id,
        "revision": record.revision,
    }


def same(one: State | None, other: State | None) -> bool:
    """Whether two snapshots of an event differ in nothing that an analyst would see."""
    if one is None or other is None:
        return one is other
    return all(one.get(key) == other.get(key) for key in ("status", "data", "proposer"))


def events_of(trace: Trace) -> set[int]:
    """The ids of the events that an action was about. The source of a split or a join may have stayed as it was."""
    source = (trace.undoes or trace).detail.get("source")
    return {change["event"] for change in trace.changes} | ({source} if source else set())


class Draft:
    """The events of a locked document, for an action to change. `perform` stores the result."""

    def __init__(self, document: Document, user: User) -> None:
        self.document, self.user = document, user
        self.records = list(document.events.order_by("pk"))
        self.review_if_empty: str = Review.WAITING if self.records else document.review
        self._before = {record.pk: state_of(record) for record in self.records}

    def get(self, seen: Seen) -> EventRecord:
        record = next((record for record in self.records if record.pk == seen.event), None)
        if record is None:
            raise ConflictError(EVENT_GONE)
        if record.revision != seen.revision:
            raise ConflictError("That event has changed since you saw it. Nothing was overwritten.")
        return record

    def accept(self, record: EventRecord) -> None:
        """Mark the event accepted, or only proposed if the desk asks for a second approval that it lacks."""
        if record.status == Status.ACCEPTED:
            return
        seconded = record.status == Status.PROPOSED and record.proposer_id != self.user.pk
        self.mark(record, Status.ACCEPTED if seconded or not ReviewRules.current().second_approval else Status.PROPOSED)

    def mark(self, record: EventRecord, status: str) -> None:
        record.status, record.proposer = status, self.user if status == Status.PROPOSED else None

    def store(self) -> list[dict[str, Any]]:
        """Write what has changed, and return it in the form of `Trace.changes`."""
        changed = [record for record in self.records if not same(self._before.get(record.pk), state_of(record))]
        removed = self._before.keys() - {record.pk for record in self.records}
        for record in changed:
            record.revision += 1
            record.save()
        EventRecord.objects.filter(pk__in=removed).delete()
        Document.objects.filter(pk=self.document.pk).update(review=self._review())
        hooks.events_changed(changed)
        after = {record.pk: state_of(record) for record in changed} | dict.fromkeys(sorted(removed))
        return [{"event": pk, "before": self._before.get(pk), "after": state} for pk, state in after.items()]

    def _review(self) -> str:
        statuses = {record.status for record in self.records}
        if not statuses:
            return self.review_if_empty
        if Status.UNREVIEWED in statuses:
            return Review.WAITING
        return Review.APPROVAL if Status.PROPOSED in statuses else Review.DONE


@transaction.atomic
def perform(
    user: User,
    document_id: int,
    action: Trace.Action,
    change: Callable[[Draft], object],
    key: uuid.UUID | None,
    undoes: Trace | None = None,
    **detail: Any,
) -> Trace:
    """Apply `change` to the locked document's events and record a trace. A repeated `key` returns the first trace."""
    # The lock comes first, so that of two requests with one key the second finds the trace of the first.
    document = Document.objects.select_for_update().only("review", "status").filter(pk=document_id).first()
    if document is None:
        raise ConflictError("That document has been deleted.")
    if key and (earlier := Trace.objects.filter(key=key).first()):
        if (earlier.user_id, earlier.document_id, earlier.action) != (user.pk, document_id, action):
            raise UserError("That key has already been used for another action.")
        return earlier
    if document.status == Document.Status.QUEUED and not document.runs.exists():
        raise UserError("This document is still being read. Try again in a moment.")
    draft = Draft(document, user)
    change(draft)
    trace = Trace.objects.create(
        key=key or uuid.uuid4(),
        document=document,
        user=user,
        action=action,
        changes=draft.store(),
        detail={"review_before": document.review, **detail},
        undoes=undoes,
    )
    hooks.traces_added([trace])
    return trace
