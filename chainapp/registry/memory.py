"""Finding the reviewed documents that a new one may be a copy of."""

from collections import Counter

from django.db import connection

from chainapp.chain.knowledge import Example
from chainapp.models import Anchor, Document, Reward
from chainapp.nlp.near_copies import anchors

SHARED_ANCHORS = 2
CANDIDATES = 3
ROWS_AN_ANCHOR = 50  # the latest, so that boilerplate which every document shares costs no more as reviews grow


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
    return Example(document.text, reward.events, document.title, document.published, reward.weight)
