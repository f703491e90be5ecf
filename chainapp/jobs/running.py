"""Claiming jobs, running them, and giving up on those that keep failing."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from chainapp.errors import UserError
from chainapp.jobs.kinds import KINDS, Queue
from chainapp.models import Job

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
RETRY_DELAY = timedelta(seconds=5)
MAX_ATTEMPTS = 4


def due_jobs() -> QuerySet[Job]:
    """Those that are waiting, and those whose worker has let the lease run out."""
    return Job.objects.filter(due__lte=timezone.now())


def due_kinds(queue: Queue) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.queue == queue and due_jobs().filter(kind=name).exists()]


def run_batch(kind: str) -> bool:
    """Claim and run some jobs of one kind. Returns whether any was due."""
    claim = uuid.uuid4()
    jobs = _claim(kind, claim)
    mine = Job.objects.filter(claim=claim)
    if not jobs:
        return False
    if jobs[0].attempts >= MAX_ATTEMPTS:
        _set_aside(jobs[0], jobs[0].error or "It crashed its worker or ran out of time, every time that it was tried.")
        return True
    keys, started = [job.key for job in jobs], time.monotonic()
    try:
        with _renewing(mine):
            import_string(KINDS[kind].handler)(keys)
    except Exception as error:
        _failed(jobs, mine, error)
    else:
        with transaction.atomic():
            mine.filter(asked_again=False).delete()
            mine.update(claim=None, due=timezone.now(), attempts=0, error="")
        fields = {"kind": kind, "keys": keys, "seconds": round(time.monotonic() - started, 3)}
        logger.info("Finished %d %s jobs", len(keys), kind, extra={"fields": fields})
    return True


def run_due(*kinds: str) -> None:
    """Run jobs in this process until none is due."""
    while any([run_batch(kind) for kind in kinds or KINDS]):  # noqa: C419 (every kind gets its turn)
        pass


@transaction.atomic
def _claim(kind: str, claim: uuid.UUID) -> list[Job]:
    jobs = list(due_jobs().filter(kind=kind).select_for_update(skip_locked=True).order_by("due")[: KINDS[kind].batch])
    # One that has failed before runs alone, so that it cannot take others down with it again.
    jobs = jobs[:1] if jobs and jobs[0].attempts else [job for job in jobs if not job.attempts]
    Job.objects.filter(pk__in=[job.pk for job in jobs]).update(
        claim=claim, due=timezone.now() + LEASE, attempts=F("attempts") + 1, asked_again=False
    )
    return jobs


@contextmanager
def _renewing(jobs: QuerySet[Job]) -> Iterator[None]:
    """Keep the lease while this process lives, so that it can be short even for long work."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            with suppress(DatabaseError):
                jobs.update(due=timezone.now() + LEASE)
            connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def _failed(jobs: list[Job], mine: QuerySet[Job], error: Exception) -> None:
    if isinstance(error, UserError) and len(jobs) == 1:
        _set_aside(jobs[0], str(error))
        return
    logger.error("A %s job failed", jobs[0].kind, exc_info=error)
    due = timezone.now() + RETRY_DELAY * jobs[0].attempts
    mine.update(claim=None, due=due, error=f"{type(error).__name__}: {error}")


@transaction.atomic
def _set_aside(job: Job, cause: str) -> None:
    Job.objects.filter(pk=job.pk).update(claim=None, due=None, error=cause, asked_again=False)
    if gave_up := KINDS[job.kind].gave_up:
        import_string(gave_up)(job.key, cause)
