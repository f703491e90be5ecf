"""What each button of the review page does."""

import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from django.http import QueryDict
from django.template.defaultfilters import pluralize

from analyst_ui.parameters import number
from analyst_ui.review.editors import Line, entries, merged_lines, posted_lines
from chainapp import review
from chainapp.documents.second_reading import second_reading
from chainapp.errors import UserError
from chainapp.events import Codebook, Event, Field
from chainapp.events.comparison import items_of
from chainapp.models import Document, EventRecord, Extraction, Trace, User
from chainapp.registry.knowledge import current_knowledge
from chainapp.review import ConflictError, Seen
from chainapp.review.correcting.corrections import EditorInput, corrected, type_named
from chainapp.review.correcting.source import SourceText
from chainapp.review.history import state_at
from chainapp.review.tracing import EVENT_GONE, Status


@dataclass(frozen=True)
class Done:
    message: str
    event: int | None = None  # the one to open; without it, the first that needs a verdict
    document: int | None = None  # when it is not the one that was open
    can_undo: bool = True


@dataclass(frozen=True)
class Command:
    action: str
    user: User
    document: Document
    posted: QueryDict

    @property
    def key(self) -> uuid.UUID:
        """An idempotency key: the same for a form that is sent twice, as each page carries a nonce."""
        sent = sorted((name, values) for name, values in self.posted.lists() if name != "csrfmiddlewaretoken")
        if "nonce" not in self.posted:
            return uuid.uuid4()
        return uuid.uuid5(uuid.NAMESPACE_OID, ascii((self.action, self.user.pk, self.document.pk, sent)))

    @cached_property
    def codebook(self) -> Codebook:
        return current_knowledge().codebook

    @cached_property
    def field(self) -> Field | None:
        return self.codebook.field(self.posted.get("field", ""))

    @property
    def field_name(self) -> str:
        """The name of the editor that sent it. A field may have been renamed since the page was drawn."""
        return self.field.name if self.field else self.posted.get("field", "")

    def current(self, event: Event) -> Event:
        """A stored event in today's names. A worker rewrites events after a renaming, but may not have come to it."""
        return self.codebook.updated(event)

    def all_seen(self, name: str) -> list[Seen]:
        pairs = re.findall("([0-9]{1,18}):([0-9]{1,9})", " ".join(self.posted.getlist(name)))
        return [Seen(int(event), int(revision)) for event, revision in pairs]

    def seen(self, name: str = "event") -> Seen:
        if not (seen := self.all_seen(name)):
            raise UserError("Choose an event first.")
        return seen[0]

    def record(self) -> EventRecord:
        if record := self.document.events.filter(pk=self.seen().event).first():
            return record
        raise ConflictError(EVENT_GONE)

    def entered(self, record: EventRecord) -> tuple[list[Line], Seen]:
        """The editor's lines and the revision that they apply to, after merging a list with what others did to it."""
        field, lines, seen = self.field, posted_lines(self.posted), self.seen()
        if not (field and field.is_list) or seen.revision == record.revision:
            return lines, seen
        if not (state := state_at(record, seen.revision)):
            return lines, seen
        before, now = self.current(Event.from_json(state["data"])), self.current(record.value)
        lines, is_clean = merged_lines(field, lines, before, now)
        # Any other change has to be seen first, because an edit vouches for the whole of an accepted event.
        rest = [one.but(participants=()) if field.is_built_in else field.cleared_in(one) for one in (before, now)]
        is_all = state["status"] == record.status and rest[0] == rest[1]
        return lines, seen._replace(revision=record.revision) if is_clean and is_all else seen


def _verdict(give: Callable[[User, Document, Seen, uuid.UUID], Trace], message: str) -> Callable[[Command], Done]:
    def run(command: Command) -> Done:
        seen = command.seen()
        trace = give(command.user, command.document, seen, command.key)
        is_proposed = any(change["after"]["status"] == Status.PROPOSED for change in trace.changes)
        later = command.document.events.filter(pk__gt=seen.event, status=Status.UNREVIEWED).order_by("pk")
        return Done("Sent for approval" if is_proposed else message, later.values_list("pk", flat=True).first())

    return run


def _bulk(give: Callable[[User, list[Seen], uuid.UUID], list[Trace]], verb: str) -> Callable[[Command], Done]:
    def run(command: Command) -> Done:
        count = sum(len(trace.changes) for trace in give(command.user, command.all_seen("events"), command.key))
        return Done(f"{verb} {count} event{pluralize(count)}")

    return run


def _edit(command: Command) -> Done:
    source, name, record = SourceText(command.document), command.field_name, command.record()
    (lines, seen), before = command.entered(record), command.current(record.value)
    after = corrected(before, name, entries(name, lines, source), source)
    return _save(command, seen, before, after, command.field.title if command.field else "Type")


def _remove(command: Command) -> Done:
    """Remove a participant, or an item of the list that is named in `from`."""
    event, index = command.current(command.record().value), number(command.posted.get("remove", ""))
    field = command.codebook.field(command.posted.get("from", ""))
    if not field or field.is_built_in:
        kept = tuple(one for at, one in enumerate(event.participants) if at != index)
        return _save(command, command.seen(), event, event.but(participants=kept), "Participants")
    rest = [EditorInput(str(item)) for at, item in enumerate(items_of(field.value_in(event))) if at != index]
    after = corrected(event, field.name, rest or [EditorInput("")], SourceText(command.document))
    return _save(command, command.seen(), event, after, field.title)


def _save(command: Command, seen: Seen, before: Event, after: Event, title: str) -> Done:
    if after == before:
        return Done("It had that value already", seen.event, can_undo=False)
    trace = review.edit(command.user, command.document, seen, after, command.key)
    merged = ", with someone else’s changes" if seen != command.seen() else ""
    return Done(f"{title} saved{merged}{_consequence(trace)}", seen.event)


def _consequence(trace: Trace) -> str:
    """What the analyst might not expect of the status of an event that they edited or joined."""
    for change in trace.changes:
        was, now = change["before"]["status"], change["after"] and change["after"]["status"]
        if now == Status.REJECTED:
            return ". It is still rejected."
        if now == Status.PROPOSED:
            return ". It awaits approval."
        if now == Status.UNREVIEWED != was:
            return ". It needs a verdict again."
    return ""


def _add(command: Command) -> Done:
    event = Event(type_named(entries("type", posted_lines(command.posted), SourceText(command.document))[0].words))
    trace = review.add(command.user, command.document, event, command.key, complete=False)
    return Done("Event added. Fill it in, then accept it.", trace.changes[0]["event"])


def _split(command: Command) -> Done:
    trace = review.split(command.user, command.document, command.seen(), command.key)
    return Done("Split in two. This is the copy.", trace.changes[-1]["event"])


def _join(command: Command) -> Done:
    trace = review.join(command.user, command.document, command.seen(), command.seen("join"), command.key)
    return Done(f"Joined{_consequence(trace)}", command.seen().event)


def _nothing_here(command: Command) -> Done:
    review.nothing_here(command.user, command.document, command.all_seen("every_event"), command.key)
    return Done("Marked as having no event")


def _compare(command: Command) -> Done:
    if not second_reading(command.document):
        raise UserError("This desk has no other way to read this document.")
    return Done("", can_undo=False)


def _prefer(command: Command) -> Done:
    if not (better := Extraction.objects.filter(pk=number(command.posted.get("prefer", "")) or 0).first()):
        raise UserError("That reading no longer exists.")
    review.prefer(command.user, command.document, better, command.key)
    return Done("Kept this reading" if better.shown else "Changed to the other reading")


def _comment(command: Command) -> Done:
    review.comment(command.user, command.document, command.posted.get("value", ""), command.key)
    return Done("Comment added", next((seen.event for seen in command.all_seen("event")), None), can_undo=False)


def _undo(command: Command) -> Done:
    try:
        trace = review.undo_latest(command.user, command.key)[-1]
    except ConflictError as error:  # not a conflict over the open event, so keys typed ahead still hold
        raise UserError(str(error)) from error
    standing = [change["event"] for change in trace.changes if change["after"]]
    left = trace.detail.get("left")
    message = f"Undone, but for {left} document{pluralize(left)} changed since" if left else "Undone"
    return Done(message, next(iter(standing), None), trace.document_id, can_undo=False)


COMMANDS: dict[str, Callable[[Command], Done]] = {
    "accept": _verdict(partial(review.accept, as_shown=True), "Accepted"),
    "reject": _verdict(review.reject, "Rejected"),
    "ignore": _verdict(review.ignore, "Ignored"),
    "accept_all": _bulk(review.accept_all, "Accepted"),
    "reject_all": _bulk(review.reject_all, "Rejected"),
    "edit": _edit,
    "remove": _remove,
    "add": _add,
    "split": _split,
    "join": _join,
    "nothing_here": _nothing_here,
    "compare": _compare,
    "prefer": _prefer,
    "comment": _comment,
    "undo": _undo,
}
