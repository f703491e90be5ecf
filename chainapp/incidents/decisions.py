"""What analysts do to incidents. Each takes a key, so that a request which arrives twice counts once."""

from collections.abc import Callable, Mapping, Sequence
from uuid import UUID, uuid4

from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.incidents import settling
from chainapp.incidents.dossiers import dossiers_of, records_of
from chainapp.incidents.fields import field_names, with_value, wording
from chainapp.incidents.publishing import publish, without_spans
from chainapp.incidents.typed_values import with_typed
from chainapp.jobs.queue import enqueue
from chainapp.models import Decision, EventRecord, Incident, Match, Report, User
from chainapp.registry.actors import current_names
from chainapp.registry.knowledge import current_knowledge
from chainapp.review import ConflictError

Action = Decision.Action
STALE = "That has changed since you saw it. Nothing was done."
LEARN_DELAY = 600  # seconds, so that a sitting is learned from once


def merge(user: User, report: int, other: int, key: UUID | None = None) -> Decision:
    """Make one incident of the two that hold these reports."""

    def change(decision: Decision) -> set[int]:
        ours, theirs = _report(report).incident_id, _report(other).incident_id
        if ours == theirs:
            raise ConflictError("Those are one incident already.")
        choices = list(Decision.objects.filter(incident=max(ours, theirs)).values_list("pk", flat=True))
        absorbed, moved = settling.merge(ours, theirs)
        detail = {"reports": moved, "from": absorbed, "to": min(ours, theirs), "choices": choices}
        _record(decision, detail, [other], probability=1)
        return {ours, theirs}

    return _decide(user, Action.MERGE, report, change, key)


def split(user: User, report: int, key: UUID | None = None) -> Decision:
    """Make the report an incident of its own, which only an analyst can merge back."""

    def change(decision: Decision) -> set[int]:
        source = _report(report).incident_id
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
        if _report(report).incident_id == _report(other).incident_id:
            raise ConflictError(STALE)
        _record(decision, {}, [other], probability=0)
        return set()

    return _decide(user, Action.DISMISS, report, change, key)


def take(user: User, report: int, field: str, seen: str, key: UUID | None = None) -> Decision:
    """Set the incident's field to this report's value, whose `wording` the user has seen."""
    _check(field)

    def change(decision: Decision) -> set[int]:
        record = EventRecord.objects.filter(report=report).exclude(status=EventRecord.Status.REJECTED).first()
        event = record and current_names().applied(current_knowledge().codebook.updated(record.value))
        if not (record and event) or wording(event, field).split() != seen.split():
            raise ConflictError(STALE)
        return _choose(decision, record.report.incident_id, field, event)

    return _decide(user, Action.TAKE, report, change, key)


def set_value(user: User, incident: int, field: str, typed: str, key: UUID | None = None) -> Decision:
    """Set the incident's field to a typed value, which no report has to give."""
    _check(field)

    def change(decision: Decision) -> set[int]:
        if not (dossier := dossiers_of(records_of([incident])).get(incident)):
            raise ConflictError(STALE)
        return _choose(decision, incident, field, with_typed(dossier, field, typed))

    return _decide(user, Action.SET, None, change, key)


def undo(user: User, earlier: Decision, key: UUID | None = None) -> Decision:
    """Undo a decision. Any analyst may undo any, since an incident is nobody's own."""

    def change(decision: Decision) -> set[int]:
        if earlier.action == Action.UNDO or Decision.objects.filter(undoes=earlier).exists():
            raise ConflictError("That has been undone already.")
        decision.undoes = earlier
        _record(decision, {})
        earlier.matches.all().delete()
        if "reports" in earlier.detail:
            return _move_back(earlier)
        return set(Incident.objects.filter(choices=earlier).values_list("pk", flat=True))

    return _decide(user, Action.UNDO, earlier.report_id, change, key)


def _check(field: str) -> None:
    if field not in (names := field_names(current_knowledge().codebook)):
        raise UserError(f"There is no field “{field}”. Choose from: {', '.join(names)}.")


def _choose(decision: Decision, incident: int, field: str, donor: Event) -> set[int]:
    decision.incident_id = incident
    _record(decision, {"field": field, "event": without_spans(with_value(Event(donor.type), field, donor).to_json())})
    return {incident}


def _move_back(earlier: Decision) -> set[int]:
    reports = dict(Report.objects.filter(pk__in=earlier.detail["reports"]).values_list("pk", "incident"))
    source = Incident.objects.filter(pk=earlier.detail["from"]).first() or Incident.objects.create()
    if earlier.action == Action.SPLIT:  # back to the others, wherever they are now
        source = source.current()
    now = Incident.objects.filter(pk=earlier.detail["to"]).first()
    if not now or (current := now.current().pk) == source.pk or current not in reports.values():
        raise ConflictError("Those reports have been moved since, so that cannot be undone.")
    settling.move(list(reports), current, source.pk)
    Decision.objects.filter(pk__in=earlier.detail.get("choices", ())).update(incident=source)
    return {current, source.pk}


def _decide(
    user: User, action: Action, report: int | None, change: Callable[[Decision], set[int]], key: UUID | None
) -> Decision:
    with settling.locked():
        if key and (earlier := Decision.objects.filter(key=key).first()):
            return earlier
        decision = Decision(key=key or uuid4(), user=user, action=action, report_id=report)
        changed = change(decision)
        publish(changed)
        enqueue("corroborate", changed)
        is_of_a_value = (decision.undoes or decision).action in (Action.TAKE, Action.SET)
        enqueue("train_corroborator" if is_of_a_value else "train_matcher", delay=LEARN_DELAY)
    return decision


def _record(
    decision: Decision, detail: Mapping[str, object], others: Sequence[int] = (), probability: float = 0
) -> None:
    decision.detail = detail
    decision.save()
    about = {"report_id": decision.report_id, "chance": probability, "decision": decision}
    Match.objects.bulk_create(Match(other_id=pk, **about) for pk in others)


def _report(pk: int) -> Report:
    if report := Report.objects.filter(pk=pk).first():
        return report
    raise ConflictError(STALE)
