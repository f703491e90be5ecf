"""Documents with events that wait for review."""

import datetime
import uuid

from chainapp.events import Answers, DateRange, Event, Participant, Place, Span
from chainapp.models import Document, EventRecord, Extraction, Run
from chainapp.review import Seen

TEXT = (
    "A bomb killed three people and wounded 12 in Quetta on Monday.\r\n\r\n"
    "The Red Dawn Front claimed it. Police in Karachi later arrested Tariq Example."
)
MONDAY = datetime.date(2024, 3, 4)


def span(words, text=TEXT):
    return Span.of(text, text.index(words), text.index(words) + len(words))


BOMBING = Event(
    "bombing",
    DateRange(MONDAY, MONDAY, span("Monday")),
    Place("Quetta", ("Balochistan",), "PK", 30.18, 67.0, "town", span("Quetta")),
    (
        Participant("weapon", "bomb", span("bomb")),
        Participant("organization", "Red Dawn Front", span("Red Dawn Front")),
    ),
    killed=3,
    killed_span=span("three"),
    runners_up=Answers(type=("shelling",), place=(Place("Karachi", (), "PK", 24.86, 67.01, "town", span("Karachi")),)),
)
ARREST = Event("arrest", participants=(Participant("affected", "Tariq Example", span("Tariq Example")),), wounded=12)


def waiting(*events, text=TEXT, other_reading=None, **fields):
    fields = {"name": "report", "source": "wire", "published": "2024-03-05", "language": "en", **fields}
    document = Document.objects.create(
        fingerprint=uuid.uuid4().hex, text=text, status="processed", **{"review": "waiting", **fields}
    )
    run = Run.objects.create(document=document, chain="", step_data=[], cpu_ms=1)
    shown = Extraction.objects.create(run=run, event_data=[event.to_json() for event in events])
    if other_reading is not None:
        Extraction.objects.create(run=run, shown=False, event_data=[event.to_json() for event in other_reading])
    EventRecord.objects.bulk_create(EventRecord.of(event, document=document, extraction=shown) for event in events)
    return document


def records(document):
    return list(document.events.order_by("pk"))


def seen(document):
    return [Seen(record.pk, record.revision) for record in records(document)]


def statuses(document):
    """The document's, then each event's."""
    document.refresh_from_db()
    return [document.review, *(record.status for record in records(document))]
