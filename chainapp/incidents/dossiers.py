"""Gathering what is known of incidents."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from chainapp.events import Event
from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.fields import FIELDS, wording
from chainapp.incidents.reconciling import Dossier
from chainapp.models import Decision, EventRecord, Incident, Trace
from chainapp.registry.knowledge import current_knowledge

Status = EventRecord.Status


class _AnalystValue(NamedTuple):
    """An analyst's choice of a value."""

    time: datetime.datetime
    incident: int
    field: str
    event: Event


def records_of(incidents: Collection[int]) -> dict[int, list[EventRecord]]:
    """The events of each incident, rejected ones too, in the order in which they joined the desk."""
    found: dict[int, list[EventRecord]] = {pk: [] for pk in incidents}
    records = EventRecord.objects.filter(report__incident__in=incidents).select_related("report")
    for record in records.order_by("report"):
        found[record.report.incident_id].append(record)
    return found


def dossiers_of(records: dict[int, list[EventRecord]]) -> dict[int, Dossier]:
    """A dossier for each of the incidents that has an event which is not rejected."""
    every = [record for some in records.values() for record in some if record.status != Status.REJECTED]
    reports = {one.id: one for some in ReportArchive().of({record.document_id for record in every}) for one in some}
    accepted = {record.pk for record in every if record.status in (Status.ACCEPTED, Status.PROPOSED)}
    held: dict[int, dict[str, Event]] = defaultdict(dict)
    for choice in sorted([*_edits(every), *_takes(records)], key=lambda choice: choice.time):
        held[choice.incident][choice.field] = choice.event
    types, dossiers = current_knowledge().types, {}
    for pk, picks in Incident.objects.filter(pk__in=records).values_list("pk", "picks"):
        if standing := [reports[record.pk] for record in records[pk] if record.pk in reports]:
            dossiers[pk] = Dossier(standing, types, held[pk], accepted, picks)
    return dossiers


def _edits(records: Sequence[EventRecord]) -> Iterator[_AnalystValue]:
    """The corrections, made in reviewing one report, that the report still has."""
    changed = {record.pk: record for record in records if record.revision}
    documents = {record.document_id for record in changed.values()}
    edits = Trace.objects.filter(document__in=documents, action=Trace.Action.EDIT, undone_by=None)
    for time, changes in edits.values_list("created", "changes"):
        for change in changes:
            if record := changed.get(change["event"]):
                before, after, now = (
                    *(Event.from_json(change[side]["data"]) for side in ("before", "after")),
                    record.value,
                )
                for field in FIELDS:
                    if wording(before, field) != wording(after, field) == wording(now, field):
                        yield _AnalystValue(time, record.report.incident_id, field, now)


def _takes(incidents: Collection[int]) -> Iterator[_AnalystValue]:
    takes = Decision.objects.filter(report__incident__in=incidents, action=Decision.Action.TAKE, undone_by=None)
    for time, incident, detail in takes.values_list("created", "report__incident", "detail"):
        yield _AnalystValue(time, incident, detail["field"], Event.from_json(detail["event"]))
