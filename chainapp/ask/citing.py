"""The sentences that an answer rests on."""

from collections import defaultdict
from collections.abc import Collection

from chainapp.ask.archive import DocumentArchive
from chainapp.ask.matching import SourcedEvent
from chainapp.ask.question import Question
from chainapp.ask.reply import Evidence
from chainapp.events import Event, Participant
from chainapp.models import EventRecord

MAX_REPORTS = 20  # of one incident, that are looked through


def reports_of(leads: Collection[int]) -> dict[int, list[EventRecord]]:
    """Each incident's reports: the accepted ones first, and then the newest."""
    found = defaultdict(list)
    for record in (*EventRecord.objects.filter(pk__in=leads), *EventRecord.objects.filter(lead__in=leads)):
        found[record.lead or record.pk].append(record)
    accepted = EventRecord.Status.ACCEPTED
    return {
        lead: sorted(some, key=lambda one: (one.status != accepted, -one.pk))[:MAX_REPORTS]
        for lead, some in found.items()
    }


def cite(
    reports: list[EventRecord], name: str, value: object, question: Question, archive: DocumentArchive
) -> Evidence:
    """A sentence for an incident's value of a field. A name that no report has gets a link and no quotation."""
    if isinstance(value, Participant):
        wordings = [value.name, *value.aliases, *archive.aliases_of(value.name)]
        for record in reports:
            passages = archive.passages(record.document_id)
            if found := next((wording for wording in wordings if passages.mentions(wording)), None):
                number = SourcedEvent(record.value, passages, {}).sentence_for(question, found, must_have_it=True)
                return archive.evidence(record.document_id, number, record.pk)
        return archive.evidence(reports[0].document_id, None, reports[0].pk)
    record = next((one for one in reports if _toll(one.value, name) == value), reports[0])
    event, passages = record.value, archive.passages(record.document_id)
    spans = {"date": event.date and event.date.span, "killed": event.killed_span, "wounded": event.wounded_span}
    spans |= {own: found[0] for own, found in event.field_spans.items() if found}
    words = span.text if (span := spans.get(name)) else str(value or "").split(",")[0]
    return archive.evidence(
        record.document_id, SourcedEvent(event, passages, {}).sentence_for(question, words), record.pk
    )


def _toll(event: Event, name: str) -> object:
    return getattr(event, name) if name in ("killed", "wounded") else event.fields.get(name, event)
