"""The versions of the policy and of each model, for an admin to choose among."""

from dataclasses import dataclass

from chainapp.chain.service import Trainable
from chainapp.models import Version
from chainapp.registry.knowledge import current_toolbox
from chainapp.registry.versions import POLICY, frozen_names

SHOWN = 10


@dataclass(frozen=True)
class History:
    name: str
    frozen: bool
    live: Version | None  # None while what Chainapp ships is live
    versions: list[Version]  # newest first
    older_than: int | None  # where the next page starts, if there is one


def versioned_names() -> list[str]:
    trainable = [name for name, service in current_toolbox().items() if isinstance(service, Trainable)]
    stored = Version.objects.order_by("name").values_list("name", flat=True).distinct()
    return list(dict.fromkeys([POLICY, *trainable, *stored]))


def live_version(name: str) -> Version | None:
    return Version.objects.filter(name=name, live=True).first()


def history(name: str, before: int | None = None) -> History:
    """A page of versions, with the live one among them however old it is."""
    rows = Version.objects.filter(name=name).order_by("-number")
    page = list((rows.filter(number__lt=before) if before else rows)[: SHOWN + 1])
    versions, live = page[:SHOWN], live_version(name)
    if live and live not in versions:
        versions = sorted([*versions, live], key=lambda version: -version.number)
    return History(name, name in frozen_names(), live, versions, page[SHOWN - 1].number if page[SHOWN:] else None)
