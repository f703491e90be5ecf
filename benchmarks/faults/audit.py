"""Comparing what the desk acknowledged with what it holds."""

from collections import Counter

from django.db.models import Count

from benchmarks.faults.people import Action, Ledger
from chainapp.feedback.rewards import judge
from chainapp.feedback.setup import current_setup
from chainapp.models import Document, EventRecord, Extraction, Reward, Trace


def audit(ledger: Ledger) -> tuple[dict[str, int], dict[str, int]]:
    """What was lost, and what was duplicated, by kind."""
    surpluses = {
        "documents": _runs(ledger.documents),
        "events": _events(),
        "edits": _edits(ledger.actions),
        "rewards": _rewards(ledger.actions),
    }
    lost = {kind: sum(-surplus for surplus in each if surplus < 0) for kind, each in surpluses.items()}
    return lost, {kind: sum(surplus for surplus in each if surplus > 0) for kind, each in surpluses.items()}


def _runs(accepted: list[str]) -> list[int]:
    processed = Document.objects.filter(status=Document.Status.PROCESSED)
    runs = dict(processed.values_list("name").annotate(Count("runs")))
    return [runs.get(name, 0) - 1 for name in accepted]


def _events() -> list[int]:
    stored = dict(EventRecord.objects.values_list("document").annotate(Count("pk")))
    found = dict(Extraction.objects.filter(shown=True).values_list("run__document", "event_data"))
    return [stored.get(document, 0) - len(events) for document, events in found.items()]


def _edits(actions: list[Action]) -> list[int]:
    """Audit the edits: each must have one trace, and must show in its event."""
    traces = Counter((change["event"], trace.action) for trace in Trace.objects.all() for change in trace.changes)
    records = EventRecord.objects.in_bulk({action.event for action in actions})

    def shows(action: Action) -> bool:
        record = records.get(action.event)
        return bool(record and record.value.killed == action.killed and (action.name == "edit" or record.is_reviewed))

    return [traces[action.event, action.name] - 1 if shows(action) else -1 for action in actions]


def _rewards(actions: list[Action]) -> list[int]:
    """A reward must be the one that its document's traces give now, and must hold each corrected toll."""
    surpluses, setup = [], current_setup()
    for document in Document.objects.filter(pk__in={action.document for action in actions}):
        reward = Reward.objects.filter(document=document).values("event_data", "weight", "corrections", "judged")
        stored = reward.first()
        judge(document, setup)
        tolls = {action.killed for action in actions if action.document == document.pk}
        if stored and len(stored["event_data"]) > document.events.count():
            surpluses.append(1)
        elif not stored or stored != reward.first() or tolls - {event.get("killed") for event in stored["event_data"]}:
            surpluses.append(-1)
    return surpluses
