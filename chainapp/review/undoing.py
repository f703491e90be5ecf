"""Taking an action back. Its trace stays, and a new one says that it was undone."""

from itertools import groupby
from uuid import UUID, uuid4, uuid5

from django.db import transaction

from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.models import EventRecord, Trace, User
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.bulk import MAX_BULK
from chainapp.review.tracing import ConflictError, Draft, State, perform, same, state_of

Action = Trace.Action
FINAL = (Action.UNDO, Action.OPEN_SOURCE, Action.EXPORT, Action.TEACH)
OVERTAKEN = "Someone has changed that event since, so your action on it cannot be undone."


def undo(user: User, trace: Trace, key: UUID | None = None, **detail: int) -> Trace:
    """Undo one of the user's own actions, unless its events have changed since."""
    if trace.user_id != user.pk or trace.action in FINAL:
        raise UserError("You can undo only your own changes to events.")

    def change(draft: Draft) -> None:
        if Trace.objects.filter(undoes=trace).exists():
            raise ConflictError("That has been undone already.")
        for touched in trace.changes:
            _restore(draft, touched["event"], touched["before"], touched["after"])
        if trace.changes or trace.action == Action.NOTHING_HERE:
            draft.review_if_empty = trace.detail["review_before"]

    return perform(user, trace.document_id, Action.UNDO, change, key, undoes=trace, **detail)


def undo_latest(user: User, key: UUID | None = None) -> list[Trace]:
    """Undo the user's latest action that still stands: in every document that allows it, if it was done in bulk.

    Actions that later changes have overtaken raise ConflictError once. The next call goes on to those before them.
    Each trace's `detail["left"]` counts the documents in which a bulk action had to stay.
    """
    key = key or uuid4()
    with transaction.atomic():
        traces = list(user.traces.filter(key=key, action=Action.UNDO)) or _undo_or_pass(user, key)
    if traces[0].undoes_id is None:
        raise ConflictError(f"{OVERTAKEN} Undo again to take back what you did before that.")
    return traces


def _undo_or_pass(user: User, key: UUID) -> list[Trace]:
    """The undoing traces, or else one that undoes nothing and lists the actions that it passed."""
    passes = user.traces.filter(action=Action.UNDO, undoes=None)
    passed = [pk for detail in passes.values_list("detail", flat=True) for pk in detail["passed"]]
    standing = user.traces.filter(undone_by=None).exclude(action__in=FINAL).exclude(pk__in=passed).order_by("-pk")
    overtaken: list[Trace] = []
    for _, group in groupby(standing[:MAX_BULK].iterator(20), lambda trace: trace.detail.get("batch") or trace.pk):
        traces = list(group)[::-1]
        if free := [trace for trace in traces if not _is_overtaken(trace)]:
            if overtaken:
                break
            keys = [key, *(uuid5(key, str(index)) for index in range(1, len(free)))]
            return [undo(user, *each, left=len(traces) - len(free)) for each in zip(free, keys, strict=True)]
        overtaken += traces
    if not overtaken:
        raise UserError("You have nothing to undo.")
    detail = {"passed": [trace.pk for trace in overtaken]}
    return [user.traces.create(key=key, document_id=overtaken[0].document_id, action=Action.UNDO, detail=detail)]


def _is_overtaken(trace: Trace) -> bool:
    states = {record.pk: state_of(record) for record in EventRecord.objects.filter(document=trace.document_id)}
    return not all(_is_as_left(states.get(change["event"]), change["after"]) for change in trace.changes)


def _is_as_left(now: State | None, left: State | None) -> bool:
    """Whether an event is as an action left it. Renaming a type, a field or a choice does not count as a change."""
    if same(now, left) or not (now and left):
        return same(now, left)
    return same(*(state | {"data": _current(state)} for state in (now, left)))


def _current(state: State) -> Event:
    return current_knowledge().codebook.updated(Event.from_json(state["data"]))


def _restore(draft: Draft, pk: int, before: State | None, after: State | None) -> None:
    record = next((record for record in draft.records if record.pk == pk), None)
    if not _is_as_left(state_of(record) if record else None, after):
        raise ConflictError(OVERTAKEN)
    if before is None:
        draft.records = [other for other in draft.records if other is not record]
        return
    if record is None:
        record = EventRecord(pk=pk, document=draft.document, extraction_id=before["extraction"])
        record.revision = before["revision"]
        draft.records.append(record)
    record.value = _current(before)
    record.status, record.proposer_id = before["status"], before["proposer"]
