"""Gathering what is known of incidents."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from chainapp.events import Event
from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.fields import wording
from chainapp.incidents.reconciling import Dossier
from chainapp.incidents.report_text import ReportText
from chainapp.models import Decision, EventRecord, Incident
from chainapp.registry.actors import current_names
from chainapp.registry.knowledge import current_knowledge

Status = EventRecord.Status


def records_of(incidents: Collection[int]) -> dict[int, list[EventRecord]]:
    """The events of each incident, rejected ones too, in the order in which they joined the desk."""
    found: dict[int, list[EventRecord]] = {pk: [] for pk in incidents}
    records = EventRecord.objects.filter(report__incident__in=incidents).select_related("report")
    for record in records.order_by("report"):
        found[record.report.incident_id].append(record)
    return found


def dossiers_of(records: dict[int, list[EventRecord]]) -> dict[int, Dossier]:
    """A dossier for each of the incidents that has an event which is not rejected."""
    documents = {record.document_id for some in records.values() for record in some if record.status != Status.REJECTED}
    reports = {one.id: one for some in ReportArchive().of(documents) for one in some}
    choices = defaultdict(list)
    for decision in Decision.objects.filter(incident__in=records, undone_by=None).order_by("pk"):
        choices[decision.incident_id].append(decision)
    types, dossiers = current_knowledge().types, {}
    for pk, picks in Incident.objects.filter(pk__in=records).values_list("pk", "picks"):
        if standing := [reports[record.pk] for record in records[pk] if record.pk in reports]:
            held, lapsed = _chosen(choices[pk], standing)
            dossiers[pk] = Dossier(standing, types, held, _accepted(records[pk]), picks, lapsed)
    return dossiers


def chosen_field(decision: Decision) -> str:
    """Today's name for the field in which an analyst chose a value."""
    field = current_knowledge().codebook.field(decision.detail["field"])
    return field.name if field else decision.detail["field"]


def chosen_value(decision: Decision) -> Event:
    """An event with the value that an analyst chose, in today's names for types, fields and actors."""
    return current_names().applied(current_knowledge().renamed([Event.from_json(decision.detail["event"])])[0])


def _accepted(records: Sequence[EventRecord]) -> set[int]:
    """The accepted reports or, while none has its second approval, the proposed ones."""
    accepted, proposed = (
        {r.pk for r in records if r.status == status} for status in (Status.ACCEPTED, Status.PROPOSED)
    )
    return accepted or proposed


def _chosen(choices: Sequence[Decision], reports: Sequence[ReportText]) -> tuple[dict[str, Event], dict[str, Event]]:
    """The values that hold and those that have lapsed. One taken from a report holds while any report gives it."""
    held: dict[str, Event] = {}
    lapsed: dict[str, Event] = {}
    for decision in choices:
        field, event = chosen_field(decision), chosen_value(decision)
        words = wording(event, field)
        if decision.action == Decision.Action.SET or any(wording(one.event, field) == words for one in reports):
            held[field] = event
            lapsed.pop(field, None)
        else:
            lapsed[field] = event
    return held, lapsed
