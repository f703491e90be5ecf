"""Deleting a document, with all that was derived from it."""

from django.db import transaction

from chainapp.documents.editions import earlier_versions
from chainapp.documents.feeds import keep_out
from chainapp.feedback.aliases import withdraw_actors
from chainapp.jobs.queue import enqueue
from chainapp.models import Document
from chainapp.registry.knowledge import knowledge_changed

FORGET_DELAY = 60  # seconds, so that a run of deletions costs one training


@transaction.atomic
def delete_document(pk: int) -> None:
    """Delete a document with its earlier versions, and queue the retraining that forgets them.

    Their rows go by cascade, and their words leave the search index by trigger. What was learned is learned again.
    """
    if document := Document.objects.select_for_update().filter(pk=pk).first():
        for version in (*reversed(earlier_versions(document)), document):
            _delete(version)


def _delete(document: Document) -> None:
    if first_review := document.traces.order_by("created").first():
        withdraw_actors(document)
        enqueue("learn")
        enqueue("forget", [first_review.created.isoformat()], delay=FORGET_DELAY)
        knowledge_changed()
    keep_out(document)
    document.delete()
