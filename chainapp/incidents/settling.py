"""Keeping incidents right as events come, change and go."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import Q

from chainapp.events.pairing import best_pairing
from chainapp.events.similarity import type_similarity
from chainapp.incidents.publishing import publish
from chainapp.models import Decision, Document, EventRecord, GroupingLock, Incident, Report
from chainapp.registry.knowledge import current_knowledge


@contextmanager
def locked() -> Iterator[None]:
    """A transaction that holds the lock on all incidents. Never open it in one that has locked a document."""
    with transaction.atomic():
        GroupingLock.objects.select_for_update().get_or_create(pk=1)
        if connection.vendor == "postgresql":
            # Sooner than a deadlock is detected, so that it is this side that gives way, and never a review.
            connection.cursor().execute("SET LOCAL lock_timeout = '500ms'")
        yield


def settle(documents: Collection[int]) -> None:
    """Give each of these documents' events an incident, and bring the incidents that they have had up to date."""
    with locked():
        reports = Report.objects.filter(document__in=documents)
        incidents = set(reports.values_list("incident", flat=True))
        if incidents:
            reports.exclude(document__in=Document.objects.filter(pk__in=documents)).delete()
        incidents |= seat(documents)
        publish(incidents)
        Incident.objects.filter(pk__in=incidents, reports=None).delete()


def settle_if_grouped(documents: Collection[int]) -> None:
    """Settle now if an incident has several reports or a chosen value. Any other is counted rightly, and can wait."""
    incidents = Report.objects.filter(document__in=documents).values("incident")
    shared = list(Report.objects.filter(incident__in=incidents).values_list("incident", flat=True))
    if len(shared) > len(set(shared)) or Decision.objects.filter(incident__in=incidents).exists():
        settle(documents)


def seat(documents: Collection[int]) -> set[int]:
    """A new event takes the place of one that it replaces, or starts an incident. Returns the incidents rejoined."""
    newcomers = EventRecord.objects.filter(document__in=documents, report=None).only("document", "type", "place_name")
    by_document = defaultdict(list)
    for record in newcomers.order_by("pk"):
        by_document[record.document_id].append(record)
    vacancies, rejoined, alone = _vacancies(by_document), [], []
    for document, records in by_document.items():
        taken = {
            pair.left: vacancies[document][pair.right] for pair in best_pairing(records, vacancies[document], _fit)
        }
        rejoined += [_occupied(report, records[at]) for at, report in taken.items()]
        alone += [record for at, record in enumerate(records) if at not in taken]
    Report.objects.bulk_update(rejoined, ["event", "document", "type", "place_name"])
    incidents = Incident.objects.bulk_create(Incident() for _ in alone)
    Report.objects.bulk_create(_occupied(Report(incident=new), one) for new, one in zip(incidents, alone, strict=True))
    return {report.incident_id for report in rejoined}


def move(reports: Sequence[int], source: int, target: int) -> None:
    """Move reports between incidents. If that empties the source, the target gets its id and its chosen values."""
    Report.objects.filter(pk__in=reports, incident=source).update(incident=target)
    Incident.objects.filter(pk=target).update(merged_into=None)
    if Incident.objects.filter(pk=source, reports=None).update(merged_into=target, picks={}):
        Decision.objects.filter(incident=source).update(incident=target)


def merge(one: int, other: int) -> tuple[int, list[int]]:
    """Merge two incidents under the older id. Returns the other id, and the reports that it had."""
    kept, absorbed = sorted((one, other))
    reports = list(Report.objects.filter(incident=absorbed).values_list("pk", flat=True))
    move(reports, absorbed, kept)
    return absorbed, reports


def _vacancies(documents: Collection[int]) -> dict[int, list[Report]]:
    """Reports whose event is gone, by the document that may fill them: their own, or its newer version."""
    heirs = dict(Document.objects.filter(replaced_by__in=documents).values_list("pk", "replaced_by"))
    every = [*documents, *heirs]
    vacant = Report.objects.filter(~Q(event__in=EventRecord.objects.filter(document__in=every)), document__in=every)
    found = defaultdict(list)
    for report in vacant.order_by("pk"):
        found[heirs.get(report.document_id) or report.document_id].append(report)
    return found


def _fit(record: EventRecord, report: Report) -> float:
    is_akin = type_similarity(record.type, report.type, current_knowledge().types)
    return is_akin * (1 + (record.type == report.type) + 2 * (record.place_name == report.place_name))


def _occupied(report: Report, record: EventRecord) -> Report:
    report.event_id, report.document_id = record.pk, record.document_id
    report.type, report.place_name = record.type, record.place_name
    return report
