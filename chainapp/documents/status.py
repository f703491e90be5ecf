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
    latest: list[Document]


def snapshot() -> Snapshot:
    return Snapshot(
        waiting=Document.objects.filter(status=Document.Status.QUEUED).count(),
        failed=failed_documents().count(),
        failures=list(failed_documents()[:_SHOWN]),
        latest=list(_newest_first().prefetch_related("events")[:_SHOWN]),
    )


def failed_documents() -> QuerySet[Document]:
    return _newest_first().filter(status=Document.Status.FAILED)


def retry_failed(pk: int | None) -> int:
    """Queue one failed document again, or all of them if `pk` is None. Returns how many."""
    failed = failed_documents() if pk is None else failed_documents().filter(pk=pk)
    keys = list(failed.values_list("pk", flat=True))
    for start in range(0, len(keys), _RETRIED_AT_ONCE):
        process_again(keys[start : start + _RETRIED_AT_ONCE])
    return len(keys)


def _newest_first() -> QuerySet[Document]:
    return Document.objects.defer("text", "untranslated_text").order_by("-pk")
