"""Running jobs, and giving up on those that keep failing."""

import logging
import time
from datetime import timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from chainapp.db.outages import is_outage
from chainapp.errors import UserError
from chainapp.intake.text import storable
from chainapp.jobs.kinds import KINDS, KindName, Queue
from chainapp.jobs.leases import change_claimed, renewing, take
from chainapp.models import Job

logger = logging.getLogger(__name__)

RETRY_DELAY = timedelta(seconds=5)
MAX_ATTEMPTS = 4


def run_batch(kind: KindName, queue: Queue | None = None, claim: UUID | None = None) -> bool:
    """Claim and run some jobs of one kind. Returns whether any was due. An outage is raised: see `excuse`."""
    claim = claim or uuid4()
    if not (jobs := take(kind, queue, claim)):
        return False
    if jobs[0].attempts >= MAX_ATTEMPTS:
        _set_aside(
            kind, jobs[0], claim, jobs[0].error or "Its worker crashed or was stopped every time that it was tried."
        )
        return True
    keys, started = [job.key for job in jobs], time.monotonic()
    try:
        with renewing(claim):
            import_string(KINDS[kind].handler)(keys)
    except Exception as error:
        if is_outage(error):
            raise
        if isinstance(error, UserError) and len(jobs) == 1:
            _set_aside(kind, jobs[0], claim, str(error))
        else:
            logger.exception("A %s job failed", kind, extra={"fields": {"kind": kind, "keys": keys}})
            blame(claim, f"{type(error).__name__}: {error}")
    else:
        change_claimed(claim, _finish)
        fields = {"kind": kind, "keys": keys, "seconds": round(time.monotonic() - started, 3)}
        logger.info("Finished %d %s jobs", len(keys), kind, extra={"fields": fields})
    return True


def run_due(*kinds: KindName) -> None:
    """Run jobs in this process until none is due."""
    while any([run_batch(kind) for kind in kinds or KINDS]):  # noqa: C419 (every kind gets its turn)
        pass


def blame(claim: UUID, cause: str) -> None:
    """Record that a claim's attempt failed, perhaps through the fault of one of its jobs."""
    due = timezone.now() + RETRY_DELAY
    change_claimed(claim, lambda jobs: jobs.update(claim=None, due=due, error=storable(cause)))


def excuse(claim: UUID) -> None:
    """Release a claim's jobs without counting the attempt, because the database or the disk failed."""
    due = timezone.now() + RETRY_DELAY
    change_claimed(claim, lambda jobs: jobs.update(claim=None, due=due, attempts=F("attempts") - 1))


def _finish(jobs: QuerySet[Job]) -> None:
    jobs.filter(asked_again=False).delete()
    jobs.update(claim=None, due=timezone.now(), attempts=0, error="")


@transaction.atomic
def _set_aside(kind: KindName, job: Job, claim: UUID, cause: str) -> None:
    """Give up on a job. If its subject records the cause, as a document does, it is retried there and the job goes."""
    logger.warning("Gave up on the %s job %s: %s", kind, job.key, cause)
    claimed = Job.objects.filter(claim=claim)
    if gave_up := KINDS[kind].gave_up:
        import_string(gave_up)(job.key, storable(cause))
    else:
        claimed.filter(asked_again=False).update(claim=None, due=None, error=storable(cause))
    _finish(claimed)
