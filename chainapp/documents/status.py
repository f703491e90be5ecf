"""How processing is going. Nothing here counts the processed documents, which only grow."""

from typing import NamedTuple

from django.db.models import QuerySet

from chainapp.documents.processing import process_again
from chainapp.models import Document

_SHOWN = 8
_RETRIED_AT_ONCE = 500


class Snapshot(NamedTuple):
    waiting: int
    failed: int
    failures: list[Document]  # the latest few
    unread: int
    latest_unread: list[Document]
    latest: list[Document]


def snapshot() -> Snapshot:
    return Snapshot(
        waiting=Document.objects.filter(status=Document.Status.QUEUED).count(),
        failed=failed_documents().count(),
        failures=list(failed_documents()[:_SHOWN]),
        unread=unread_documents().count(),
        latest_unread=list(unread_documents()[:_SHOWN]),
        latest=list(_newest_first().prefetch_related("events", "entry")[:_SHOWN]),
    )


def failed_documents() -> QuerySet[Document]:
    return _newest_first().filter(status=Document.Status.FAILED)


def unread_documents() -> QuerySet[Document]:
    """Those that were processed without being read whole, and that no analyst has reviewed yet."""
    return _newest_first().exclude(unread="").filter(status=Document.Status.PROCESSED, review=Document.Review.WAITING)


def retry(documents: QuerySet[Document]) -> int:
    """Queue these documents again, and return how many they are."""
    keys = list(documents.values_list("pk", flat=True))
    for start in range(0, len(keys), _RETRIED_AT_ONCE):
        process_again(keys[start : start + _RETRIED_AT_ONCE])
    return len(keys)


def _newest_first() -> QuerySet[Document]:
    return Document.objects.defer("text", "untranslated_text").order_by("-pk")
