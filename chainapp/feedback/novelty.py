"""Keeping the novelty detector fitted to the documents that the live policy and models learned from."""

from collections.abc import Sequence

from django.db import transaction

from chainapp.chain.fixed import FIELDS, NOVELTY
from chainapp.chain.resource import NOVEL
from chainapp.chain.service import Trainable
from chainapp.chain.toolbox import Toolbox
from chainapp.db.bulk import update_rows
from chainapp.documents.processing import NOVEL_DOUBT
from chainapp.extraction.memory.novelty import MOST_TEXTS, NoveltyDetector
from chainapp.jobs.queue import enqueue
from chainapp.models import Document, Reward, Version
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.registry.memory import example_of
from chainapp.registry.versions import frozen_names, offer
from chainapp.services.novelty import Novelty
from learning.promotion import PromotionTest

GROWTH = 1.5  # in the number of reviews, between fits
RANKED = 2000  # the latest waiting documents
UNTESTED = PromotionTest(True, note="It marks the kinds of document that have been reviewed.")


def keep_up() -> None:
    """Fit the detector to a desk that has none, or whose policy has outgrown it. A trained model's comes with it."""
    toolbox, detector = current_toolbox(), _detector()
    if NOVELTY not in toolbox or NOVELTY in frozen_names() or (detector and own_models()):
        return
    rewards = Reward.objects.filter(trained_on=True) if own_models() else Reward.objects.all()
    count = rewards[:MOST_TEXTS].count()
    if not count or (detector and detector.texts / GROWTH < count < detector.texts * GROWTH):
        return
    latest = rewards.select_related("document").order_by("-judged", "-draw")[:MOST_TEXTS]
    content = Novelty(current_knowledge()).train([example_of(row) for row in latest])
    with transaction.atomic():
        version = offer(NOVELTY, content, UNTESTED)
        if detector and not Version.objects.filter(name__in=_trainable(toolbox)).exists():
            Version.objects.filter(name=NOVELTY, number__lt=version.number).delete()  # no model goes with them
        enqueue("rank")


def own_models() -> list[str]:
    """The services, other than the detector and `fields`, that run a model of the desk's own."""
    models = current_knowledge().models
    return [name for name in _trainable(current_toolbox()) if name in models]


def count_novel(documents: Sequence[Document]) -> int:
    detector = _detector()
    return sum(_is_novel(document, detector) for document in documents) if detector else 0


def rank_queue(keys: Sequence[str] = ()) -> None:
    """Put the waiting documents that are now novel first under "Teaches most"."""
    if detector := _detector():
        waiting = Document.objects.filter(review=Document.Review.WAITING).only("text", "untranslated_text", "doubt")
        latest = waiting.order_by("-pk")[:RANKED].iterator(100)
        ranked = ((one, one.doubt % NOVEL_DOUBT + NOVEL_DOUBT * _is_novel(one, detector)) for one in latest)
        update_rows(Document, {one.pk: {"doubt": doubt} for one, doubt in ranked if abs(doubt - one.doubt) > 1})


def _is_novel(document: Document, detector: NoveltyDetector) -> bool:
    return detector.novelty(document.untranslated_text or document.text) >= NOVEL


def _detector() -> NoveltyDetector | None:
    service = current_toolbox().get(NOVELTY)
    return service.detector if isinstance(service, Novelty) else None


def _trainable(toolbox: Toolbox) -> list[str]:
    return [name for name, one in toolbox.items() if isinstance(one, Trainable) and name not in (NOVELTY, FIELDS)]
