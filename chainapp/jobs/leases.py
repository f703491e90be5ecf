"""Claiming jobs for a while, and letting them go."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from uuid import UUID

from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from chainapp.jobs.kinds import KINDS, KindName, Queue
from chainapp.models import Job

LEASE = timedelta(seconds=30)
GIVES_WAY_FOR = timedelta(minutes=5)


def due_jobs(kind: KindName, queue: Queue | None = None) -> QuerySet[Job]:
    """The jobs that are waiting or whose lease has run out. With a queue, only that queue's share."""
    by, ahead = timezone.now(), KINDS[kind].after
    if queue and ahead and due_jobs(ahead, KINDS[ahead].queue).exists():
        by -= GIVES_WAY_FOR
    jobs, first, later = Job.objects.filter(kind=kind, due__lte=by), *KINDS[kind].queues
    if queue is None or queue == first == later:
        return jobs
    return jobs.filter(attempts=0) if queue == first else jobs.filter(attempts__gt=0) if queue == later else jobs.none()


def due_kinds(queue: Queue) -> list[KindName]:
    return [name for name, kind in KINDS.items() if queue in kind.queues and due_jobs(name, queue).exists()]


@transaction.atomic
def take(kind: KindName, queue: Queue | None, claim: UUID) -> list[Job]:
    """Lease a batch of due jobs. Returns them as they were before this attempt."""
    jobs = list(due_jobs(kind, queue).select_for_update(skip_locked=True).order_by("due")[: KINDS[kind].batch])
    # One that has failed before runs alone, so that it cannot take others down with it again.
    jobs = jobs[:1] if jobs and jobs[0].attempts else [job for job in jobs if not job.attempts]
    Job.objects.filter(pk__in=[job.pk for job in jobs]).update(
        claim=claim, due=timezone.now() + LEASE, attempts=F("attempts") + 1, asked_again=False
    )
    return jobs


def change_claimed(claim: UUID, change: Callable[[QuerySet[Job]], object]) -> None:
    """Change a claim's jobs, never waiting for one row while holding another: a bulk action could deadlock it."""
    claimed = Job.objects.filter(claim=claim)
    with transaction.atomic():
        free = list(claimed.select_for_update(skip_locked=True).values_list("pk", flat=True))
        change(claimed.filter(pk__in=free))
    for pk in claimed.exclude(pk__in=free).values_list("pk", flat=True):
        with transaction.atomic():
            change(claimed.filter(pk=pk))


@contextmanager
def renewing(claim: UUID) -> Iterator[None]:
    """Keep the lease while this process lives, so that it can be short even for long work."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            with suppress(Error):
                change_claimed(claim, lambda jobs: jobs.update(due=timezone.now() + LEASE))
            connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
