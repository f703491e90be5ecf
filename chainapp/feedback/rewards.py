"""Deriving a document's reward, and all else that its review teaches, from its traces."""

from collections.abc import Sequence

from django.db import transaction

from chainapp.chain.policy.descriptors import kind_of
from chainapp.feedback import aliases, precedents
from chainapp.feedback.replaying import store_replay
from chainapp.feedback.scores import scores_of
from chainapp.feedback.setup import Setup, current_setup
from chainapp.jobs.queue import enqueue
from chainapp.models import Anchor, Document, Replay, Reward
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.memory import remember
from chainapp.registry.verdict import FIRM, PASSIVE, WEIGHTS, Verdict, verdict_of

LEARN_DELAY, TRAIN_DELAY = 30, 60  # seconds, so that a burst of clicks is learned from once
YOUNG = 100  # with fewer reviews than this each one matters, and learning is quick, so it is not put off


def judge_documents(keys: Sequence[str]) -> None:
    """Replay and score the reviewed documents, and queue learning. This job follows every trace."""
    setup = current_setup()
    for document in Document.objects.filter(pk__in=keys).order_by("pk"):
        verdict = current_verdict(document)
        if verdict and _needs_replay(document, verdict):
            store_replay(document, may_pay=verdict.action not in PASSIVE)
        learn_from_review(document, setup)
    is_young = Reward.objects.filter(lesson__isnull=False)[:YOUNG].count() < YOUNG
    enqueue("learn", delay=0 if is_young else LEARN_DELAY)
    enqueue("train", delay=TRAIN_DELAY)
    if current_knowledge().codebook.own_fields:
        enqueue("train_fields")


@transaction.atomic
def learn_from_review(document: Document, setup: Setup) -> None:
    """Derive the document's reward, and the precedents and names that it teaches."""
    verdict = judge(document, setup)
    precedents.learn_from(document, verdict)
    aliases.learn_from(document, verdict)


def _needs_replay(document: Document, verdict: Verdict) -> bool:
    """Whether the document has no replay, or only one from an export, which is too weak to pay for calls."""
    was_passive = Reward.objects.filter(document=document, action__in=PASSIVE).exists()
    return (was_passive and verdict.action not in PASSIVE) or not Replay.objects.filter(document=document).exists()


def current_verdict(document: Document) -> Verdict | None:
    """The document's verdict, in today's names for types, which traces are not rewritten to follow."""
    if not document.text:  # a coded row may have none, and there is then nothing to learn from
        return None
    verdict = verdict_of(document.traces.all(), {record.pk: record.value for record in document.events.all()})
    if verdict is None:
        return None
    renamed = current_knowledge().renamed
    return verdict._replace(events=renamed(verdict.events), unjudged=renamed(verdict.unjudged))


@transaction.atomic
def judge(document: Document, setup: Setup) -> Verdict | None:
    """Derive the document's reward from its traces and replace the stored one. It runs no service."""
    Document.objects.select_for_update().filter(pk=document.pk).exists()
    verdict = current_verdict(document)
    earlier = Reward.objects.filter(document=document).first()
    Anchor.objects.filter(document=document).delete()
    if verdict is None:
        Reward.objects.filter(document=document).delete()
        return None
    events = [event.to_json() for event in (*verdict.events, *verdict.unjudged)]
    Reward(
        document=document,
        judged=verdict.time,
        draw=int(document.fingerprint[:7], 16),
        action=verdict.action,
        weight=verdict.weight,
        kind=kind_of(document.language, document.text),
        event_data=events,
        is_example=verdict.settled and verdict.weight >= FIRM,
        trained_on=earlier is not None and earlier.trained_on and earlier.event_data == events,
        **scores_of(document, verdict, setup),
    ).save(force_insert=earlier is None)
    if verdict.weight >= FIRM or WEIGHTS[verdict.action] == 1:
        remember(document)
    return verdict
