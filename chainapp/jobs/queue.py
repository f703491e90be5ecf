"""Adding jobs."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from chainapp.jobs.kinds import KINDS, KindName
from chainapp.models import Job

# Sent with `queue` once new jobs are committed. The workers' layer answers it by waking a worker.
work_added = Signal()


def enqueue(kind: KindName, keys: Iterable[object] = ("",), delay: float = 0) -> None:
    """Add one job for each key. Call it in the transaction that makes the work necessary.

    Asking again for a job that is waiting changes nothing; asking for one that is running makes it run once more.
    """
    due = timezone.now() + timedelta(seconds=delay)
    jobs = [Job(kind=kind, key=key, due=due, asked_again=True) for key in sorted({str(key) for key in keys})]
    if not jobs:
        return
    Job.objects.bulk_create(jobs, update_conflicts=True, unique_fields=["kind", "key"], update_fields=["asked_again"])
    Job.objects.filter(kind=kind, due=None, asked_again=True).update(due=due, attempts=0, error="")
    transaction.on_commit(lambda: work_added.send(Job, queue=KINDS[kind].queue), robust=True)
