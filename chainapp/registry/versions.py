"""Versions of the policy and of trained models: offering, restoring and freezing them."""

from django.db import transaction
from django.db.models import Max

from chainapp.errors import UserError
from chainapp.jobs.queue import enqueue
from chainapp.models import LearningSetup, Version
from chainapp.registry.knowledge import knowledge_changed
from chainapp.registry.policy import POLICY
from learning.promotion import PromotionTest

__all__ = ["POLICY", "describe", "freeze", "frozen_names", "offer", "restore"]


@transaction.atomic
def offer(name: str, content: bytes, trial: PromotionTest) -> Version:
    """Store a new version. It goes live if it passed its trial and the name is not frozen."""
    goes_live = trial.passed and name not in _locked_setup().frozen
    versions = Version.objects.filter(name=name)
    latest = versions.order_by("-number").first()
    if latest and (latest.live or not goes_live) and bytes(latest.content) == content:
        return latest
    number = (versions.aggregate(last=Max("number"))["last"] or 0) + 1
    version = Version.objects.create(name=name, number=number, content=content, gate=trial._asdict())
    if goes_live:
        _make_live(name, number)
        version.live = True
    return version


@transaction.atomic
def restore(name: str, number: int) -> None:
    """Version 0 is what Chainapp ships. The name is frozen too, or the next review would undo the restore."""
    if number and not Version.objects.filter(name=name, number=number).exists():
        raise UserError(f"There is no version {number} of {name}.")
    freeze(name, True)
    _make_live(name, number)


@transaction.atomic
def freeze(name: str, frozen: bool = True) -> None:
    """While a name is frozen its live version stays. Reviews are still kept, and count once it is thawed."""
    setup = _locked_setup()
    setup.frozen = sorted({*setup.frozen, name} if frozen else set(setup.frozen) - {name})
    setup.save(update_fields=["frozen"])
    if not frozen:
        enqueue("learn" if name == POLICY else "train")


def describe(version: Version) -> str:
    gate = version.gate
    fate = "is live" if version.live else "passed, but is not live" if gate["passed"] else "did not pass the gate"
    scores = f"It scored {gate['candidate']} against {gate['live']} on {gate['reviews']:,} reviews."
    return f"Version {version.number} of {version.name} {fate}. {scores if gate['reviews'] else gate['note']}"


def frozen_names() -> set[str]:
    return set(LearningSetup.current().frozen)


def _locked_setup() -> LearningSetup:
    """Its row lock makes changes to versions take turns."""
    return LearningSetup.objects.select_for_update().get_or_create(pk=1)[0]


def _make_live(name: str, number: int) -> None:
    Version.objects.filter(name=name, live=True).update(live=False)
    Version.objects.filter(name=name, number=number).update(live=True)
    knowledge_changed()
