"""What analysts have reviewed: the documents that a new one may be a copy of, and the sentences that are precedents."""

import uuid
from collections import Counter
from functools import lru_cache

from django.db import connection

from chainapp.chain.knowledge import Example, Knowledge, ReviewedSentence
from chainapp.models import Anchor, Document, KnowledgeRevision, Precedent, Reward
from chainapp.nlp.near_copies import anchors

SHARED_ANCHORS = 2
CANDIDATES = 3
ROWS_AN_ANCHOR = 50  # the latest, so that boilerplate which every document shares costs no more as reviews grow
PRECEDENTS = 6000  # the latest sentences
_PRECEDENTS_REVISION = 2  # a row of its own, since they change with every review and the rest is costly to load again


def remember(document: Document) -> None:
    Anchor.objects.bulk_create(Anchor(document=document, value=value) for value in anchors(document.text))


def reviewed_like(text: str) -> list[Example]:
    """The reviewed documents that this text may be a near copy of, the likeliest first."""
    values = anchors(text)
    if not values:
        return []
    # Every document asks this, and building the query through the ORM would cost more than some whole chains.
    rows = f"SELECT document_id FROM {Anchor._meta.db_table} WHERE value = %s ORDER BY id DESC LIMIT {ROWS_AN_ANCHOR}"
    with connection.cursor() as cursor:
        cursor.execute(" UNION ALL ".join([f"SELECT * FROM ({rows}) AS latest"] * len(values)), values)
        shared = Counter(pk for (pk,) in cursor.fetchall())
    likeliest = [pk for pk, count in shared.most_common(CANDIDATES) if count >= min(SHARED_ANCHORS, len(values))]
    rewards = Reward.objects.select_related("document").in_bulk(likeliest) if likeliest else {}
    return [example_of(rewards[pk]) for pk in likeliest if pk in rewards]


def example_of(reward: Reward) -> Example:
    document = reward.document
    return Example(
        document.text, reward.events, document.title, document.published, reward.weight, document.untranslated_text
    )


def precedents_changed() -> None:
    KnowledgeRevision.objects.update_or_create(pk=_PRECEDENTS_REVISION, defaults={"token": uuid.uuid4()})


def reviewed_sentences(knowledge: Knowledge) -> list[ReviewedSentence]:
    """The latest precedents, in today's names for types. One whose type was removed is left out."""
    revision = KnowledgeRevision.objects.filter(pk=_PRECEDENTS_REVISION).values_list("token", flat=True)[:1]
    return _sentences(knowledge, *revision or [None])


@lru_cache(maxsize=1)
def _sentences(knowledge: Knowledge, revision: uuid.UUID | None) -> list[ReviewedSentence]:
    sentences = []
    for fingerprint, *types, vector in Precedent.objects.order_by("-pk").values_list(*ReviewedSentence._fields)[
        :PRECEDENTS
    ]:
        extracted, settled = (name and knowledge.current_type(name) for name in types)
        if extracted is not None and settled is not None:
            sentences.append(ReviewedSentence(fingerprint, extracted, settled, bytes(vector)))
    return sentences
