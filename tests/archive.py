"""Stored documents and events, for the tests of finding and exporting them."""

import uuid
from datetime import date

from chainapp.documents.hooks import events_changed
from chainapp.events import DateRange, Event, Participant, Place
from chainapp.models import Document, EventRecord

QUETTA = Place("Quetta", ("Balochistan",), "PK", 30.18, 67.0, "town")
BOGOTA = Place("Bogotá", (), "CO", 4.61, -74.08, "town")
BALOCHISTAN = Place("Balochistan", (), "PK", 28.0, 66.0, "province")
COLOMBIA = Place("Colombia", (), "CO", 4.0, -73.25, "country")


def days(start, end=None):
    return DateRange(start and date.fromisoformat(start), date.fromisoformat(end or start))


def by(name, **more):
    return (Participant("organization", name, **more),)


def document(text="A report.", **fields):
    defaults = {"name": "report", "source": "wire", "status": "processed", "review": "waiting"}
    return Document.objects.create(text=text, fingerprint=uuid.uuid4().hex, **defaults | fields)


def event(type="bombing", *, of=None, status="unreviewed", **fields):
    record = EventRecord.of(Event(type, **fields), document=of or document(), status=status)
    record.save()
    events_changed([record])
    return record
