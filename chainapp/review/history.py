"""Who changed what in an event, read from its document's traces."""

import datetime
from dataclasses import dataclass, replace

from chainapp.events import ROLES, Codebook, Event, Field, Place
from chainapp.events.wording import PLACE_PRECISIONS, date_words
from chainapp.models import EventRecord, Trace
from chainapp.nlp.places.lookup import label
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.tracing import State, Status, events_of

Action = Trace.Action
DESCRIPTIONS = {
    Action.EDIT: "edited it",
    Action.ACCEPT: "accepted it",
    Action.BULK_ACCEPT: "accepted it in bulk",
    Action.REJECT: "rejected it",
    Action.BULK_REJECT: "rejected it in bulk",
    Action.IGNORE: "ignored it",
    Action.ADD: "added it",
    Action.SPLIT: "split another event off it",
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
    differences: list[tuple[str, str, str]]  # a field's title, before, after
    trace: int
    revision: int = 0  # that it led to, if it changed this event
    origin: str = ""  # the event that it was done to, if that was another


def history(record: EventRecord) -> list[HistoryEntry]:
    """The changes to an event, and to those that it was joined or split from, newest first."""
    traces = Trace.objects.filter(document=record.document_id, action__in=DESCRIPTIONS)
    entries = _entries(
        record.pk, list(traces.select_related("user", "undoes").order_by("pk")), current_knowledge().codebook
    )
    return sorted(entries, key=lambda entry: -entry.trace)


def state_at(record: EventRecord, revision: int) -> State | None:
    """The event as it was at an earlier revision."""
    for changes in record.document.traces.values_list("changes", flat=True):
        for change in changes:
            if change["event"] == record.pk and change["before"] and change["before"].get("revision") == revision:
                return change["before"]
    return None


def _entries(event: int, traces: list[Trace], codebook: Codebook) -> list[HistoryEntry]:
    """One entry for each trace about the event or its forebears. Going back in time, a join or a split adds one."""
    undone, origins, entries = {trace.undoes_id for trace in traces}, {event: ""}, []
    for trace in reversed(traces):
        if not (about := [pk for pk in origins if pk in events_of(trace)]):
            continue
        entry, origin = _entry(trace, about[0], codebook), origins[about[0]]
        entries.append(replace(entry, revision=0, origin=origin) if origin else entry)
        source = trace.detail.get("source")
        if trace.action == Action.JOIN and source in about and trace.pk not in undone:
            origins |= {pk: "in an event since joined to it" for pk in events_of(trace) if pk not in origins}
        elif trace.action == Action.SPLIT and source and source not in origins:
            origins[source] = "in the event that it was split from"
    return entries


def _entry(trace: Trace, event: int, codebook: Codebook) -> HistoryEntry:
    change = next((change for change in trace.changes if change["event"] == event), {"before": None, "after": None})
    before, after = change["before"], change["after"]
    who = trace.user.username if trace.user else "Someone"
    differences = _differences(trace, before, after, codebook) if before and after else []
    revision = after.get("revision", 0) if after else 0
    return HistoryEntry(who, trace.created, _description(trace, before, after), differences, trace.pk, revision)


def _description(trace: Trace, before: State | None, after: State | None) -> str:
    if trace.undoes and trace.undoes.action in (Action.SPLIT, Action.JOIN):
        return f"undid a {trace.undoes.action}"
    if trace.action == Action.SPLIT and after and not before:
        return "split it off another event"
    if trace.action == Action.JOIN and before and not after:
        return "joined it to another event"
    if before and after and (before["status"], after["status"]) == (Status.PROPOSED, Status.ACCEPTED):
        is_second = trace.action in (Action.ACCEPT, Action.BULK_ACCEPT) and trace.user_id != before.get("proposer")
        return "approved it" if is_second else DESCRIPTIONS[Action(trace.action)]
    return DESCRIPTIONS[Action(trace.action)]


def _differences(trace: Trace, before: State, after: State, codebook: Codebook) -> list[tuple[str, str, str]]:
    old, new = (codebook.updated(Event.from_json(state["data"])) for state in (before, after))
    wordings = [("Type", old.type, new.type)]
    wordings += [
        (field.title, _words(old, field), _words(new, field)) for field in (*codebook.fields, *codebook.retired_fields)
    ]
    if trace.action in (Action.UNDO, Action.EDIT, Action.SPLIT, Action.JOIN):  # the others name the status they give
        wordings.append(("Status", Status(before["status"]).label, Status(after["status"]).label))
    return [(field, was, now) for field, was, now in wordings if was != now]


def _words(event: Event, field: Field) -> str:
    """All that the event says in one field."""
    if (value := field.value_in(event)) is None:
        return "none" if field.is_list else "unknown"
    if field.name in ROLES:
        named = [one for one in event.participants if one.role == field.name]
        return "; ".join(f"{one.name} ({one.attribution})" if one.attribution else one.name for one in named)
    if field.kind == "place":
        return _place_in_full(value)
    return date_words(value) if field.kind == "date" else field.words(value)


def _place_in_full(place: Place) -> str:
    position = "" if place.lat is None else f" at {place.lat:g}, {place.lon:g}"
    return f"{label(place)} ({PLACE_PRECISIONS[place.precision]}{position})"
