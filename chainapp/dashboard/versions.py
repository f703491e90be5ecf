"""The versions of the policy and of each model, for an admin to choose among."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass

from chainapp.chain.fixed import FIELDS
from chainapp.chain.policy.learned import LearnedPolicy
from chainapp.chain.service import Trainable
from chainapp.dashboard.changes import StreamChange, stream_changes
from chainapp.dashboard.fields import counted
from chainapp.dashboard.routes import RecentReplay, Route, routes
from chainapp.models import Version
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.registry.versions import POLICY, frozen_names

SHOWN = 10


@dataclass(frozen=True)
class VersionReport:
    version: Version
    routes: list[Route]  # for a policy
    changes: list[StreamChange]


@dataclass(frozen=True)
class History:
    name: str
    purpose: str  # of a model's service
    frozen: bool
    live: Version | None  # None while what Chainapp ships is live
    reports: list[VersionReport]  # newest first
    older_than: int | None  # where the next page starts, if there is one


def versioned_names() -> list[str]:
    trainable = [name for name, service in current_toolbox().items() if isinstance(service, Trainable)]
    if not current_knowledge().codebook.own_fields:
        trainable = [name for name in trainable if name != FIELDS]
    stored = Version.objects.order_by("name").values_list("name", flat=True).distinct()
    return list(dict.fromkeys([POLICY, *trainable, *stored]))


def live_version(name: str) -> Version | None:
    return Version.objects.filter(name=name, live=True).first()


def history(name: str, replays: Sequence[RecentReplay], before: int | None = None) -> History:
    """A page of versions, with the live one among them however old it is."""
    rows = Version.objects.filter(name=name).order_by("-number")
    page = list((rows.filter(number__lt=before) if before else rows)[: SHOWN + 1])
    versions, live = page[:SHOWN], live_version(name)
    if live and live not in versions:
        versions = sorted([*versions, live], key=lambda version: -version.number)
    reports = [VersionReport(one, _routes(one, replays), stream_changes(one)) for one in versions]
    older_than = page[SHOWN - 1].number if page[SHOWN:] else None
    return History(name, _purpose(name), name in frozen_names(), live, reports, older_than)


def fate(version: Version) -> str:
    """What became of a version, and why."""
    test = version.gate
    status = "passed, but is not live" if test["passed"] else "did not pass the promotion test"
    parts = [f"Version {version.number} of {version.name} {'is live' if version.live else status}."]
    if test["reviews"]:
        parts.append(f"It scored {test['candidate']} against {test['live']} on {counted(test['reviews'], 'review')}.")
    return " ".join(filter(None, [*parts, test["note"]]))


def _routes(version: Version, replays: Sequence[RecentReplay]) -> list[Route]:
    return routes(LearnedPolicy.from_bytes(bytes(version.content)).rules, replays) if version.name == POLICY else []


def _purpose(name: str) -> str:
    service = current_toolbox().get(name)
    return inspect.cleandoc(type(service).__doc__ or "").partition("\n")[0] if service else ""
