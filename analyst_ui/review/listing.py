"""The queue as the review page lists it."""

from dataclasses import dataclass

from django.db.models import Prefetch, prefetch_related_objects

from analyst_ui.review.position import LISTS, Position, Review
from chainapp.events import Event
from chainapp.models import Document, EventRecord, User
from chainapp.review.queue import MOST_COUNTED, Queue


@dataclass(frozen=True)
class QueueRow:
    document: Document
    url: str
    events: list[Event]
    open_events: str  # as a bulk action names them


def as_seen(records: list[EventRecord]) -> str:
    return " ".join(f"{record.pk}:{record.revision}" for record in records)


class QueueListing:
    """The page that `position` asks for, or the one that starts at the open document if that is further on."""

    def __init__(self, user: User, position: Position, document: Document | None) -> None:
        self.queue = Queue(user, position.review, position.order)
        start = Document.objects.only("doubt").filter(pk=position.start).first() if position.start else None
        self.page = self.queue.page(start)
        if document and document not in self.page.documents and self.queue.holds(document):
            start, self.page = document, self.queue.page(document)
        elif start and not self.page.documents:
            self.page = self.queue.page(None)
        self.position = position.but(start=start.pk if start and self.page.previous else None, event=None)
        self.open = document or next(iter(self.page.documents), None)

    def tabs(self) -> list[dict[str, object]]:
        tabs: list[dict[str, object]] = []
        for review, label in LISTS.items():
            count = None if review == Review.DONE else Queue(self.queue.user, review).count()
            is_current = review == self.position.review
            if count or is_current or review != Review.APPROVAL:
                url = Position(review, self.position.order).url()
                shown = f"{MOST_COUNTED - 1}+" if count == MOST_COUNTED else count
                tabs.append({"label": label, "count": shown, "url": url, "is_current": is_current})
        return tabs

    def rows(self) -> list[QueueRow]:
        events = EventRecord.objects.only("document", "data", "status", "proposer", "revision").order_by("pk")
        prefetch_related_objects(self.page.documents, Prefetch("events", events))
        return [self._row(document, list(document.events.all())) for document in self.page.documents]

    def links(self) -> dict[str, str | None]:
        here, page = self.position, self.page
        listed = [document.pk for document in page.documents]
        at = listed.index(self.open.pk) if self.open and self.open.pk in listed else -1
        below = [*listed, page.following][at + 1]
        above = listed[at - 1] if at > 0 else page.nearest_before
        return {
            "queue": here.url(),
            "newest": Position(here.review, "newest").url(),
            "teach": Position(here.review, "teach").url(),
            "previous_page": here.but(start=page.previous).url() if page.previous else None,
            "next_page": here.but(start=page.following).url() if page.following else None,
            "previous": (here if at > 0 else here.but(start=page.previous)).url(above) if above else None,
            "next": here.url(below) if below else None,
        }

    def why_empty(self) -> str:
        if Document.objects.filter(status=Document.Status.QUEUED).exists():
            return "processing"
        return self.position.review if Document.objects.exists() else "new desk"

    def _row(self, document: Document, records: list[EventRecord]) -> QueueRow:
        standing = [record.value for record in records if record.status != EventRecord.Status.REJECTED]
        open_events = as_seen(list(filter(self.queue.is_open, records)))
        return QueueRow(document, self.position.url(document.pk), standing, open_events)
