"""Versions of the policy and of trained models: offering, restoring and freezing them."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Max

from chainapp.chain.fixed import FIELDS
from chainapp.errors import UserError
from chainapp.jobs.queue import enqueue
from chainapp.models import LearningSetup, Version
from chainapp.registry.knowledge import knowledge_changed
from chainapp.registry.policy import POLICY
from learning.promotion import PromotionTest

__all__ = ["POLICY", "freeze", "frozen_names", "offer", "restore"]


@transaction.atomic
def offer(name: str, content: bytes, promotion: PromotionTest, samples: Mapping[str, Any] = {}) -> Version:
    """Store a new version. It goes live if it passed the promotion test and the name is not frozen.

    `samples` is what it changed in the shadow test.
    """
    goes_live = promotion.passed and name not in _locked_setup().frozen
    versions = Version.objects.filter(name=name)
    latest = versions.order_by("-number").first()
    if latest and (latest.live or not goes_live) and bytes(latest.content) == content:
        return latest
    number = (versions.aggregate(last=Max("number"))["last"] or 0) + 1
    version = Version.objects.create(name=name, number=number, content=content, gate={**promotion._asdict(), **samples})
    if goes_live:
        _make_live(name, number)
        version.live = True
    return version


@transaction.atomic
def restore(name: str, number: int) -> None:
    """Make a version live, and freeze it so that the next review does not undo that. 0 is what Chainapp ships."""
    if number and not Version.objects.filter(name=name, number=number).exists():
        raise UserError(f"There is no version {number} of {name}.")
    freeze(name, True)
    _make_live(name, number)


@transaction.atomic
def freeze(name: str, frozen: bool = True) -> None:
    """Keep the live version in place, or stop doing so. Reviews are still kept, and count once it is thawed."""
    setup = _locked_setup()
    setup.frozen = sorted({*setup.frozen, name} if frozen else set(setup.frozen) - {name})
    setup.save(update_fields=["frozen"])
    if not frozen:
        enqueue("rebuild" if name == POLICY else "train_fields" if name == FIELDS else "train")


def frozen_names() -> set[str]:
    return set(LearningSetup.current().frozen)


def _locked_setup() -> LearningSetup:
    """The setup's row, locked so that changes to versions take turns."""
    return LearningSetup.objects.select_for_update().get_or_create(pk=1)[0]


def _make_live(name: str, number: int) -> None:
    Version.objects.filter(name=name, live=True).update(live=False)
    Version.objects.filter(name=name, number=number).update(live=True)
    knowledge_changed()
