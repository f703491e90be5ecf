"""From all that analysts did to a document, to the one verdict that it counts as."""

import datetime
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from chainapp.events import Event
from chainapp.models import EventRecord, Trace

Action, Status = Trace.Action, EventRecord.Status

# How far each action is trusted. What it says is in the events that it leaves behind.
WEIGHTS: dict[str, float] = {
    Action.EDIT: 1,
    Action.ADD: 1,
    Action.REJECT: 1,
    Action.ACCEPT: 1,
    Action.SPLIT: 1,
    Action.JOIN: 1,
    Action.NOTHING_HERE: 1,
    Action.TEACH: 1,
    Action.PREFER: 0.5,
    Action.BULK_ACCEPT: 0.3,
    Action.BULK_REJECT: 0.3,
    Action.IGNORE: 0.1,
    Action.EXPORT: 0.05,
    Action.OPEN_SOURCE: 0.02,
}
FIRM = 0.25  # the least weight of a verdict that services learn from
PASSIVE = (Action.EXPORT, Action.OPEN_SOURCE)  # they speak for the events as they stand, without anyone judging them
_OF_THE_WHOLE_DOCUMENT = (Action.NOTHING_HERE, Action.TEACH, Action.PREFER)


class Verdict(NamedTuple):
    events: tuple[Event, ...]  # what the document reports
    unjudged: tuple[Event, ...]  # extracted and passed by in silence: finding one is neither right nor wrong
    weight: float  # from 0 to 1
    action: str  # the most telling of those behind it
    time: datetime.datetime
    settled: bool  # no event is left unreviewed


class _Judged(NamedTuple):
    event: Event
    status: str
    weight: float


def verdict_of(traces: Iterable[Trace], events: Mapping[int, Event]) -> Verdict | None:
    """Fold a document's traces into one verdict, or None if they say nothing.

    `events` are the document's own, by id. Traces may come in any order, and more than once.
    """
    by_number = {trace.pk: trace for trace in traces}
    undone = {trace.undoes_id for trace in by_number.values()}
    standing = [trace for pk, trace in sorted(by_number.items()) if pk not in undone and trace.action in WEIGHTS]
    deliberate = [trace for trace in standing if trace.action not in PASSIVE]
    if deliberate:
        floor = max((WEIGHTS[t.action] for t in deliberate if t.action in _OF_THE_WHOLE_DOCUMENT), default=0)
    else:
        floor = max((WEIGHTS[trace.action] for trace in standing), default=0) if events else 0
    judged = [one._replace(weight=one.weight or floor) for one in _fold(deliberate, events)]
    weight = sum(one.weight for one in judged) / len(judged) if judged else floor
    if not weight:
        return None
    counted = deliberate or standing
    order = list(WEIGHTS)
    return Verdict(
        events=tuple(one.event for one in judged if one.weight and one.status not in (Status.REJECTED, Status.IGNORED)),
        unjudged=tuple(one.event for one in judged if not one.weight),
        weight=round(weight, 4),
        action=min((trace.action for trace in counted), key=order.index),
        time=counted[-1].created,
        settled=all(one.status != Status.UNREVIEWED for one in judged),
    )


def _fold(traces: list[Trace], events: Mapping[int, Event]) -> list[_Judged]:
    """Each event's last state, with the weight of the firmest action on it."""
    judged = {pk: _Judged(event, Status.UNREVIEWED, 0) for pk, event in events.items()}
    for trace in traces:
        for change in trace.changes:
            earlier, after = judged.pop(change["event"], None), change["after"]
            if after is not None:
                firmest = earlier.weight if earlier and after["status"] != Status.IGNORED else 0
                weight = max(firmest, WEIGHTS[trace.action])
                judged[change["event"]] = _Judged(Event.from_json(after["data"]), after["status"], weight)
    return [one for _, one in sorted(judged.items())]
