"""Writing each incident onto the one event that lists, overviews and exports count for it."""

from collections.abc import Collection, Sequence
from typing import Any

from chainapp.documents.locking import lock_documents
from chainapp.incidents.dossiers import dossiers_of, records_of
from chainapp.incidents.fields import TOLLS
from chainapp.incidents.reconciling import Dossier
from chainapp.models import EventRecord, Report
from chainapp.search.name_index import index_mentions

Status = EventRecord.Status
_STANDING = (Status.ACCEPTED, Status.PROPOSED, Status.UNREVIEWED, Status.IGNORED)  # the first to lead comes first


def publish(incidents: Collection[int]) -> None:
    """Write each incident's reconciled event onto its lead event. Call it under `settling.locked`."""
    if not incidents:
        return
    lock_documents(Report.objects.filter(incident__in=incidents))
    records = records_of(incidents)
    dossiers = dossiers_of(records)
    for pk, members in records.items():
        standing = [record for record in members if record.status in _STANDING]
        lead = min(standing, key=lambda record: _STANDING.index(record.status), default=None)
        for record in members:
            if record is lead:
                counted = {report.id for report in dossiers[pk].counted}
                _write(record, None, _summary(dossiers[pk], standing), [one for one in standing if one.pk in counted])
            else:
                _write(record, lead.pk if lead and record.status in _STANDING else None, None, [record])


def _write(record: EventRecord, lead: int | None, combined: Any, reports: Sequence[EventRecord]) -> None:
    if combined or record.combined or record.lead != lead:
        record.lead, record.combined = lead, combined
        record.fill_columns()
        record.save(update_fields=["lead", "combined", *EventRecord.COLUMNS])
        index_mentions([record], also=reports)


def _summary(dossier: Dossier, standing: Sequence[EventRecord]) -> dict[str, Any] | None:
    reports = dossier.reports
    if len(reports) == 1 and not dossier.held:
        return None
    others = [one for one in standing if one.pk not in dossier.accepted] if dossier.accepted else []
    waiting = sum(one.status in EventRecord.WAITING for one in others)
    counts = {"reports": len(reports), "sources": dossier.provenance.count(reports), "waiting": waiting}
    return {"event": without_spans(dossier.event.to_json()), **counts, **{t: dossier.toll_range(t) for t in TOLLS}}


def without_spans(data: Any) -> Any:
    """An event's JSON without its evidence. The keys under "fields" are the desk's own names, such as "wingspan"."""
    if isinstance(data, dict):
        kept = (key for key in data if not key.endswith(("span", "spans")))
        return {key: data[key] if key == "fields" else without_spans(data[key]) for key in kept}
    return list(map(without_spans, data)) if isinstance(data, list) else data
