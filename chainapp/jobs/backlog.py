"""The jobs that are waiting and those that were given up on, for admins and monitors."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from chainapp.jobs.kinds import KINDS, KindName
from chainapp.jobs.queue import enqueue
from chainapp.models import Job


class Backlog(NamedTuple):
    kind: KindName
    owed: int = 0  # waiting or running
    running: int = 0
    set_aside: int = 0
    delay: float = 0  # how long the oldest due job has waited, in seconds


def backlogs() -> list[Backlog]:
    now = timezone.now()
    rows = Job.objects.values_list("kind").annotate(
        owed=Count("due"),
        running=Count("claim", filter=Q(due__gt=now)),
        set_aside=Count("pk", filter=Q(due=None)),
        oldest=Min("due", filter=Q(due__lte=now)),
    )
    found = {
        kind: (owed, running, aside, (now - (oldest or now)).total_seconds())
        for kind, owed, running, aside, oldest in rows
    }
    return [Backlog(kind, *found.get(kind, ())) for kind in KINDS]


def set_aside_jobs() -> QuerySet[Job]:
    return Job.objects.filter(due=None, kind__in=KINDS).order_by("-pk")


@transaction.atomic
def retry(jobs: QuerySet[Job]) -> int:
    keys: dict[str, list[str]] = {}
    for kind, key in jobs.values_list("kind", "key"):
        keys.setdefault(kind, []).append(key)
    for name in sorted(KINDS):
        enqueue(name, keys.get(name, ()))
    return sum(map(len, keys.values()))
