"""What analysts do to incidents. Each takes a key, so that a request which arrives twice counts once."""

from collections.abc import Callable, Sequence
from uuid import UUID, uuid4

from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.incidents import settling
from chainapp.incidents.dossiers import records_of
from chainapp.incidents.fields import FIELDS, with_value, wording
from chainapp.incidents.publishing import publish, without_spans
from chainapp.jobs.queue import enqueue
from chainapp.models import Decision, EventRecord, Incident, Match, Report, User
from chainapp.review import ConflictError

Action = Decision.Action
STALE = "That has changed since you saw it. Nothing was done."
LEARN_DELAY = 600  # seconds, so that a sitting is learned from once


def merge(user: User, report: int, other: int, key: UUID | None = None) -> Decision:
    """Make one incident of the two that hold these reports."""

    def change(decision: Decision) -> set[int]:
        ours, theirs = decision.report.incident_id, _report(other).incident_id
        if ours == theirs:
            raise ConflictError("Those are one incident already.")
        absorbed, moved = settling.merge(ours, theirs)
        _record(decision, {"reports": moved, "from": absorbed, "to": min(ours, theirs)}, [other], probability=1)
        return {ours, theirs}

    return _decide(user, Action.MERGE, report, change, key)


def split(user: User, report: int, key: UUID | None = None) -> Decision:
    """Make the report an incident of its own, which only an analyst can merge back."""

    def change(decision: Decision) -> set[int]:
        source = decision.report.incident_id
        others = [record.report.pk for record in records_of([source])[source] if record.report.pk != report]
        if not others:
            raise ConflictError("That is the incident's only report.")
        target = Incident.objects.create().pk
        settling.move([report], source, target)
        _record(decision, {"reports": [report], "from": source, "to": target}, others, probability=0)
        return {source, target}

    return _decide(user, Action.SPLIT, report, change, key)


def dismiss(user: User, report: int, other: int, key: UUID | None = None) -> Decision:
    """Say that a suggested match is another occurrence."""

    def change(decision: Decision) -> set[int]:
        if decision.report.incident_id == _report(other).incident_id:
            raise ConflictError(STALE)
        _record(decision, {}, [other], probability=0)
        return set()

    return _decide(user, Action.DISMISS, report, change, key)


def take(user: User, report: int, field: str, seen: str, key: UUID | None = None) -> Decision:
    """Set the incident's field to this report's value, whose `wording` the user has seen."""
    if field not in FIELDS:
        raise UserError(f"There is no field “{field}”. Choose from: {', '.join(FIELDS)}.")

    def change(decision: Decision) -> set[int]:
        record = EventRecord.objects.filter(pk=decision.report.event_id).first()
        if not record or wording(record.value, field).split() != seen.split():
            raise ConflictError(STALE)
        _record(
            decision,
            {
                "field": field,
                "event": without_spans(with_value(Event(record.value.type), field, record.value).to_json()),
            },
        )
        return {decision.report.incident_id}

    return _decide(user, Action.TAKE, report, change, key)


def undo(user: User, earlier: Decision, key: UUID | None = None) -> Decision:
    """Undo a decision. Any analyst may undo any, since an incident is nobody's own."""

    def change(decision: Decision) -> set[int]:
        if earlier.action == Action.UNDO or Decision.objects.filter(undoes=earlier).exists():
            raise ConflictError("That has been undone already.")
        decision.undoes = earlier
        _record(decision, {})
        earlier.matches.all().delete()
        return _move_back(earlier) if "reports" in earlier.detail else {decision.report.incident_id}

    return _decide(user, Action.UNDO, earlier.report_id, change, key)


def first_report(incident: int) -> int:
    found = Incident.objects.filter(pk=incident).first()
    if report := found and found.current().reports.filter(event__revision__gte=0).order_by("pk").first():
        return report.pk
    raise UserError(f"There is no incident {incident}, or it has no report left.")


def _move_back(earlier: Decision) -> set[int]:
    reports = dict(Report.objects.filter(pk__in=earlier.detail["reports"]).values_list("pk", "incident"))
    source = Incident.objects.filter(pk=earlier.detail["from"]).first() or Incident.objects.create()
    if earlier.action == Action.SPLIT:  # back to the others, wherever they are now
        source = source.current()
    now = Incident.objects.filter(pk=earlier.detail["to"]).first()
    if not now or (current := now.current().pk) == source.pk or current not in reports.values():
        raise ConflictError("Those reports have been moved since, so that cannot be undone.")
    settling.move(list(reports), current, source.pk)
    return {current, source.pk}


def _decide(
    user: User, action: Action, report: int, change: Callable[[Decision], set[int]], key: UUID | None
) -> Decision:
    with settling.locked():
        if key and (earlier := Decision.objects.filter(key=key).first()):
            return earlier
        decision = Decision(key=key or uuid4(), user=user, action=action, report=_report(report))
        changed = change(decision)
        publish(changed)
        enqueue("corroborate", changed)
        is_of_a_value = (decision.undoes or decision).action == Action.TAKE
        enqueue("train_corroborator" if is_of_a_value else "train_matcher", delay=LEARN_DELAY)
    return decision


def _record(decision: Decision, detail: dict[str, object], others: Sequence[int] = (), probability: float = 0) -> None:
    decision.detail = detail
    decision.save()
    Match.objects.bulk_create(
        Match(report=decision.report, other_id=pk, chance=probability, decision=decision) for pk in others
    )


def _report(pk: int) -> Report:
    if report := Report.objects.filter(pk=pk).first():
        return report
    raise ConflictError(STALE)
