"""Loading what the desk knows, for services that cannot see the database."""

import uuid
from collections.abc import Collection
from dataclasses import replace
from functools import cache, lru_cache, partial

import msgspec
from django.db.models import F
from django.utils import timezone

from chainapp.chain.knowledge import Knowledge, Model
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Place
from chainapp.extraction.rules.inheritance import knowledge_of
from chainapp.models import (
    ActorAlias,
    KnowledgeRevision,
    LearningSetup,
    PlaceAlias,
    Precedent,
    Spending,
    Version,
)
from chainapp.registry.codebook import stored_codebook
from chainapp.registry.memory import reviewed_like, reviewed_sentences
from chainapp.registry.preferences import Preferences


def knowledge_changed() -> None:
    """Invalidate every process's cached knowledge. Call it in the transaction that changes what `_load` reads."""
    KnowledgeRevision.objects.update_or_create(pk=1, defaults={"token": uuid.uuid4()})


def current_knowledge() -> Knowledge:
    return _load(_revision())


def current_toolbox() -> Toolbox:
    return _toolbox(_revision())


def _revision() -> uuid.UUID:
    return KnowledgeRevision.objects.get_or_create(pk=1)[0].token


@lru_cache(maxsize=1)
def _toolbox(revision: uuid.UUID) -> Toolbox:
    return Toolbox.installed(_load(revision))


@lru_cache(maxsize=1)
def _load(revision: uuid.UUID) -> Knowledge:
    knowledge: Knowledge = knowledge_of(
        stored_codebook(),
        actors=dict(ActorAlias.objects.values_list("wording", "actor__name")),
        models={version.name: model_of(version) for version in Version.objects.filter(live=True)},
        places={
            wording: msgspec.convert(data, Place)
            for wording, data in PlaceAlias.objects.order_by("pk").values_list("wording", "place_data")
        },
        wariness=Preferences.stated(LearningSetup.current().preferences).wariness,
        reviewed_like=reviewed_like,
        reviewed_sentences=lambda: reviewed_sentences(knowledge),
        spend=_spend,
    )
    return knowledge


def without_lessons_of(documents: Collection[int], knowledge: Knowledge) -> Knowledge:
    """The knowledge less the names and precedents that these documents taught, so that it can be tested on them."""
    actors = set(ActorAlias.objects.filter(taught_by__in=documents).values_list("wording", flat=True))
    others = set(PlaceAlias.objects.exclude(document__in=documents).values_list("wording", flat=True))
    texts = set(Precedent.objects.filter(document__in=documents).values_list("fingerprint", flat=True))
    sentences = [one for one in knowledge.reviewed_sentences() if one.fingerprint not in texts]
    return replace(
        knowledge,
        reviewed_sentences=lambda: sentences,
        actors={wording: name for wording, name in knowledge.actors.items() if wording not in actors},
        places={wording: place for wording, place in knowledge.places.items() if wording in others},
    )


def with_model(knowledge: Knowledge, name: str, content: bytes) -> Knowledge:
    """The knowledge with a candidate model, which is version 0 until it is stored."""
    return replace(knowledge, models={**knowledge.models, name: Model("0", lambda: content)})


def model_of(version: Version) -> Model:
    return _model(version.pk, version.number, version.created)


@lru_cache(maxsize=16)
def _model(pk: int, number: int, created: object) -> Model:
    """The same object for the same row, so that services can keep a loaded model while other knowledge changes."""
    return Model(str(number), cache(partial(_content, pk)))


def _content(pk: int) -> bytes:
    return bytes(Version.objects.values_list("content", flat=True).get(pk=pk))


def _spend(service: str, price: float, budget: float) -> bool:
    today, _ = Spending.objects.get_or_create(service=service, day=timezone.localdate())
    # The margin keeps rounding from refusing the last call that fits.
    affordable = Spending.objects.filter(pk=today.pk, amount__lte=budget - price + 1e-9)
    return bool(affordable.update(amount=F("amount") + price))
