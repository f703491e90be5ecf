"""Who changed what in an event, read from its document's traces."""

import datetime
from dataclasses import dataclass

from chainapp.events import ROLES, Event, Place
from chainapp.events.wording import PLACE_PRECISIONS, date_words
from chainapp.models import EventRecord, Trace
from chainapp.nlp.places.lookup import label
from chainapp.review.tracing import State, Status

Action = Trace.Action
DESCRIPTIONS = {
    Action.EDIT: "edited it",
    Action.ACCEPT: "accepted it",
    Action.BULK_ACCEPT: "accepted it in bulk",
    Action.REJECT: "rejected it",
    Action.BULK_REJECT: "rejected it in bulk",
    Action.IGNORE: "ignored it",
    Action.ADD: "added it",
    Action.SPLIT: "split an event",
    Action.JOIN: "joined another event to it",
    Action.NOTHING_HERE: "found no event in the document",
    Action.PREFER: "picked another reading",
    Action.TEACH: "imported it as reviewed",
    Action.UNDO: "undid a change",
}


@dataclass(frozen=True)
class HistoryEntry:
    who: str
    when: datetime.datetime
    description: str
    revision: int  # that it led to
    differences: list[tuple[str, str, str]]  # field, before, after


def history(record: EventRecord) -> list[HistoryEntry]:
    """The changes to an event, newest first."""
    traces = (
        Trace.objects.filter(document=record.document_id, action__in=DESCRIPTIONS)
        .select_related("user")
        .order_by("-pk")
    )
    return [
        _entry(trace, change["before"], change["after"])
        for trace in traces
        for change in trace.changes
        if change["event"] == record.pk and change["after"]
    ]


def _entry(trace: Trace, before: State | None, after: State) -> HistoryEntry:
    description, differences = DESCRIPTIONS[Action(trace.action)], []
    if before:
        old, new = Event.from_json(before["data"]), Event.from_json(after["data"])
        fields = ("type", "date", "place", "killed", "wounded", *ROLES)
        wordings = [(field, _words(old, field), _words(new, field)) for field in fields]
        differences = [(field, was, now) for field, was, now in wordings if was != now]
        if trace.action == Action.UNDO and before["status"] != after["status"]:
            differences.append(("status", Status(before["status"]).label, Status(after["status"]).label))
        elif (before["status"], after["status"]) == (Status.PROPOSED, Status.ACCEPTED):
            description = "approved it"
    who = trace.user.username if trace.user else "Someone"
    return HistoryEntry(who, trace.created, description, after.get("revision", 0), differences)


def _words(event: Event, field: str) -> str:
    """All that the event says in one field, or in one role."""
    if field == "date":
        return date_words(event.date) if event.date else "unknown"
    if field == "place":
        return _place_in_full(event.place) if event.place else "unknown"
    if field in ("type", "killed", "wounded"):
        return "unknown" if getattr(event, field) is None else str(getattr(event, field))
    named = [one for one in event.participants if one.role == field]
    return "; ".join(f"{one.name} ({one.attribution})" if one.attribution else one.name for one in named) or "none"


def _place_in_full(place: Place) -> str:
    position = "" if place.lat is None else f" at {place.lat:g}, {place.lon:g}"
    return f"{label(place)} ({PLACE_PRECISIONS[place.precision]}{position})"
