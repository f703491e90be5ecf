"""The desk's stored events as accounts."""

import datetime
from collections import defaultdict
from collections.abc import Collection

from django.db.models import Case, Value, When

from chainapp.events import Event
from chainapp.finding.search import best_documents
from chainapp.incidents.account import Account
from chainapp.incidents.fields import is_area
from chainapp.models import Document, EventRecord

RESULTS = 10  # documents for a query
_DAYS_AROUND = datetime.timedelta(days=3)


def candidates(account: Account) -> list[int]:
    """The documents that may report its event, from two indexes: by its words, and by its town and days."""
    found = [hit.document_id for hit in best_documents(account.query, RESULTS)]
    date, place = account.event.date, account.event.place
    if not (date and place) or is_area(place) or not datetime.MINYEAR < date.end.year < datetime.MAXYEAR:
        return found
    days = date.end - _DAYS_AROUND, date.end + _DAYS_AROUND
    events = EventRecord.objects.filter(date_end__range=days, country=place.country or "", place_name=place.name)
    return [*found, *events.order_by("-date_end", "-pk").values_list("document", flat=True)[:RESULTS]]


class Archive:
    """It keeps what it has read, so make a new one for each job."""

    def __init__(self) -> None:
        self._accounts: dict[int, list[Account]] = {}

    def of(self, documents: Collection[int]) -> list[list[Account]]:
        """For each document, its events that nobody has rejected. An account's id is its event's."""
        if unread := set(documents) - self._accounts.keys():
            self._accounts |= {pk: [] for pk in unread} | self._read(unread)
        return [self._accounts[pk] for pk in documents]

    def search(self, query: str) -> list[list[Account]]:
        return self.of([hit.document_id for hit in best_documents(query, RESULTS)])

    def _read(self, documents: Collection[int]) -> dict[int, list[Account]]:
        events = defaultdict(list)
        standing = EventRecord.objects.filter(document__in=documents).exclude(status=EventRecord.Status.REJECTED)
        for pk, document, data in standing.order_by("pk").values_list("pk", "document", "data"):
            events[document].append((pk, Event.from_json(data)))
        written_in = Case(When(untranslated_text="", then="language"), default=Value("en"))
        texts = Document.objects.filter(pk__in=events).values_list("pk", "text", "title", "published", written_in)
        return {
            document: [
                Account(pk, document, event, text, title, published, position, language)
                for position, (pk, event) in enumerate(events[document])
            ]
            for document, text, title, published, language in texts
        }
