"""Taking an action back. Its trace stays, and a new one says that it was undone."""

from itertools import takewhile
from uuid import UUID, uuid4, uuid5

from django.db import transaction

from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.models import EventRecord, Trace, User
from chainapp.review.bulk import MAX_BULK
from chainapp.review.tracing import ConflictError, Draft, State, perform, same, state_of

Action = Trace.Action
FINAL = (Action.UNDO, Action.OPEN_SOURCE, Action.EXPORT, Action.TEACH)


def undo(user: User, trace: Trace, key: UUID | None = None) -> Trace:
    """Undo one of the user's own actions, unless its events have changed since."""
    if trace.user_id != user.pk or trace.action in FINAL:
        raise UserError("You can undo only your own changes to events.")

    def change(draft: Draft) -> None:
        if Trace.objects.filter(undoes=trace).exists():
            raise ConflictError("That has been undone already.")
        for touched in trace.changes:
            _restore(draft, touched["event"], touched["before"], touched["after"])
        draft.review_if_empty = trace.detail["review_before"]

    return perform(user, trace.document_id, Action.UNDO, change, key, undoes=trace)


@transaction.atomic
def undo_latest(user: User, key: UUID | None = None) -> list[Trace]:
    """Undo the user's latest action that still stands: in every document, if it was done in bulk."""
    key = key or uuid4()
    if earlier := Trace.objects.filter(key=key, user=user, action=Action.UNDO).first():
        return [earlier]
    standing = user.traces.filter(undone_by=None).exclude(action__in=FINAL).order_by("-pk")
    if not (latest := standing.first()):
        raise UserError("You have nothing to undo.")
    traces = [latest]
    if batch := latest.detail.get("batch"):
        traces = list(takewhile(lambda trace: trace.detail.get("batch") == batch, standing[:MAX_BULK]))[::-1]
    return [undo(user, trace, uuid5(key, str(index)) if index else key) for index, trace in enumerate(traces)]


def _restore(draft: Draft, pk: int, before: State | None, after: State | None) -> None:
    record = next((record for record in draft.records if record.pk == pk), None)
    if not same(state_of(record) if record else None, after):
        raise ConflictError("That event has been changed since, so your action cannot be undone.")
    if before is None:
        draft.records = [other for other in draft.records if other is not record]
        return
    if record is None:
        record = EventRecord(pk=pk, document=draft.document, extraction_id=before["extraction"])
        record.revision = before["revision"]
        draft.records.append(record)
    record.value = Event.from_json(before["data"])
    record.status, record.proposer_id = before["status"], before["proposer"]
