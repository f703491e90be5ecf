"""The documents that wait for an analyst, a page at a time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Left

from chainapp.models import Document, EventRecord, ReviewRules, User

PAGE_SIZE = 25
MOST_COUNTED = 1000  # counting stops here, so that a long queue costs no more than a short one
Order = Literal["newest", "teach"]


@dataclass(frozen=True)
class QueuePage:
    documents: list[Document]
    previous: int | None  # where the pages on either side start
    following: int | None
    nearest_before: int | None


@dataclass(frozen=True)
class Queue:
    user: User
    review: str = Document.Review.WAITING
    order: Order = "newest"

    def count(self) -> int:
        return self._documents().order_by().values("pk")[:MOST_COUNTED].count()

    def holds(self, document: Document) -> bool:
        return self._documents().filter(pk=document.pk).exists()

    def is_open(self, record: EventRecord) -> bool:
        """Whether the event still needs a verdict that this user can give."""
        to_approve = record.status == EventRecord.Status.PROPOSED and record.proposer_id != self._barred_proposer
        return to_approve or record.status == EventRecord.Status.UNREVIEWED

    @cached_property
    def _barred_proposer(self) -> int:
        """The id of the user whose proposals this one cannot approve. It is nobody's once one person is enough."""
        return self.user.pk if ReviewRules.current().second_approval else 0

    def after(self, document: Document) -> Document | None:
        """The next document to review. At the end of the queue it is the nearest one before."""
        return self._from(document).exclude(pk=document.pk).first() or self._before(document).first()

    def page(self, start: Document | None) -> QueuePage:
        rows = self._from(start) if start else self._documents()
        rows = rows.only("name", "title", "source", "published", "unread").annotate(opening=Left("text", 160))
        documents: list[Document] = list(rows[: PAGE_SIZE + 1])
        earlier = list(self._before(start).values_list("pk", flat=True)[:PAGE_SIZE]) if start else []
        following = documents[PAGE_SIZE].pk if len(documents) > PAGE_SIZE else None
        return QueuePage(documents[:PAGE_SIZE], earlier[-1] if earlier else None, following, next(iter(earlier), None))

    def _documents(self) -> QuerySet[Document]:
        documents = Document.objects.filter(review=self.review)
        if self.review == Document.Review.APPROVAL:
            proposed = EventRecord.objects.filter(document=OuterRef("pk"), status=EventRecord.Status.PROPOSED)
            documents = documents.filter(Exists(proposed.exclude(proposer=self._barred_proposer)))
        return documents.order_by("-doubt", "-pk") if self.order == "teach" else documents.order_by("-pk")

    def _from(self, start: Document) -> QuerySet[Document]:
        if self.order == "teach":
            return self._documents().filter(Q(doubt__lt=start.doubt) | Q(pk__lte=start.pk), doubt__lte=start.doubt)
        return self._documents().filter(pk__lte=start.pk)

    def _before(self, start: Document) -> QuerySet[Document]:
        """The documents ahead of `start` in the queue, nearest first."""
        backwards = self._documents().reverse()
        if self.order == "teach":
            return backwards.filter(Q(doubt__gt=start.doubt) | Q(pk__gt=start.pk), doubt__gte=start.doubt)
        return backwards.filter(pk__gt=start.pk)
