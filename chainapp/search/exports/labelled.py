"""Documents with their events, in the JSON Lines that `teach` reads."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from chainapp.models import Document, EventRecord
from chainapp.registry.actors import RegisteredNames, current_names
from chainapp.search.filters import EVERY_STATUS, EventFilter

Status = EventRecord.Status


def write_json_lines(wanted: EventFilter) -> Iterator[bytes]:
    """Write each matching document with all of its events. With only some, it would teach that the rest are false."""
    events = Prefetch("events", EventRecord.objects.only("document", "data", "status").order_by("pk"))
    names = current_names()
    for document in _documents(wanted).prefetch_related(events).order_by("pk").iterator(50):
        yield msgspec.json.encode(_line(document, names)) + b"\n"


def _documents(wanted: EventFilter) -> QuerySet[Document]:
    matching = Q(pk__in=wanted.reports().values("document"))
    about_events = replace(wanted, q="", source="", status="").params()
    if about_events or wanted.status not in ("", Status.ACCEPTED, EVERY_STATUS):
        return Document.objects.filter(matching)
    # "Nothing here" is a label too, and the one that teaches a desk what not to extract.
    standing = EventRecord.objects.filter(document=OuterRef("pk")).exclude(status=Status.REJECTED)
    return wanted.documents().filter(matching | Q(~Exists(standing), review=Document.Review.DONE))


def _line(document: Document, names: RegisteredNames) -> dict[str, Any]:
    records = [record for record in document.events.all() if record.status != Status.REJECTED]
    accepted = [record for record in records if record.status == Status.ACCEPTED]
    # Passing over an event is no verdict, so a document where that is all that was done has not been judged.
    reviewed = document.review == Document.Review.DONE and bool(accepted or not records)
    about = {name: getattr(document, name) for name in ("title", "url", "published", "source", "language")}
    return {
        "id": document.name,
        "text": document.text,
        **{name: value for name, value in about.items() if value},
        "reviewed": reviewed,
        "events": [names.applied_to_json(_event(record)) for record in (accepted if reviewed else records)],
    }


def _event(record: EventRecord) -> dict[str, Any]:
    data = {key: value for key, value in record.data.items() if key != "runners_up"}
    return data | {"status": record.status, "reviewed": record.is_reviewed}
