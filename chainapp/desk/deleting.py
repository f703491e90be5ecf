"""Deleting a document, with all that was derived from it."""

from django.db import transaction

from chainapp.desk.knowledge import knowledge_changed
from chainapp.jobs.queue import enqueue
from chainapp.models import Actor, ActorAlias, Document, Mention, Reward

FORGET_DELAY = 60  # seconds, so that a run of deletions costs one training
_WITNESSES = 200  # the latest reviews that are asked whether they teach a lost alias too


@transaction.atomic
def delete_document(pk: int) -> None:
    """Its rows go by cascade, and its words leave the search index by trigger. What was learned is learned again."""
    if not (document := Document.objects.select_for_update().filter(pk=pk).first()):
        return
    if first_review := document.traces.order_by("created").first():
        enqueue("judge", _unlearn_actors(document))
        enqueue("learn")
        enqueue("forget", [first_review.created.isoformat()], delay=FORGET_DELAY)
        knowledge_changed()
    document.delete()


def _unlearn_actors(document: Document) -> list[int]:
    """An actor stays if anything else has added to it. Returns the other documents that may teach the same."""
    taught = ActorAlias.objects.filter(taught_by=document)
    keys = list(taught.values_list("key", flat=True))
    for alias in taught.select_related("origin"):
        if alias.wording != alias.origin.name:
            alias.delete()
    for alias in taught.filter(origin__merged_into=None, origin__absorbed=None):
        if not ActorAlias.objects.filter(actor=alias.origin_id).exclude(pk=alias.pk).exists():
            Actor.objects.filter(pk=alias.origin_id).delete()
    naming = Mention.objects.filter(key__in=keys, role="organization").values("event__document")
    witnesses = Reward.objects.filter(document__in=naming).exclude(document=document).order_by("-judged")
    return list(witnesses.values_list("document", flat=True)[:_WITNESSES])
