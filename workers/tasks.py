"""The tasks. What they do is in chainapp.jobs."""

import faulthandler
import logging
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import UUID

from celery import Task, signals
from celery.exceptions import WorkerLostError
from django.db import InterfaceError, OperationalError, close_old_connections, connection

from chainapp.db.outages import is_outage, outage_message
from chainapp.jobs.kinds import KINDS, KindName, Queue
from chainapp.jobs.leases import due_kinds
from chainapp.jobs.running import blame, excuse, run_batch
from workers.celery import app, send, wake

logger = logging.getLogger(__name__)

# Between turns a worker can shut down or give back memory.
TURN_SECONDS = 3
SLICE_SECONDS = 1


@app.task(name="work", bind=True)
def work(task: Task, queue: Queue) -> None:
    """Run the queue's jobs for one turn, under the task's id as their claim."""
    claim = UUID(task.request.id)
    close_old_connections()
    try:
        _take_turn(queue, claim)
    except Exception as error:
        if not is_outage(error):
            raise
        logger.warning("%s The jobs in hand will be tried again.", outage_message(error))
        _excuse_when_possible(claim)


@app.task(name="lost")
def lost(claim: str, cause: str) -> None:
    close_old_connections()
    blame(UUID(claim), cause)


@signals.task_failure.connect(sender=work)
def _report_death(task_id: str, exception: BaseException, args: list[Queue], **_: Any) -> None:
    """This runs in the parent of the pool, which forks, and so must not open the database itself."""
    if isinstance(exception, WorkerLostError):
        ending = re.search(r"signal \d+( \(\w+\))?|exitcode -?\d+", str(exception))
        crash = f"It crashed its worker, with {ending[0] if ending else 'no known cause'}."
        send(args[0], "lost", task_id, "It ran past its time limit." if "SIGALRM" in crash else crash)


def _take_turn(queue: Queue, claim: UUID) -> None:
    if not (kinds := due_kinds(queue)):
        return
    wake(queue)  # for an idle worker to join in, or else for this one's next turn
    turn_ends = time.monotonic() + TURN_SECONDS
    while kinds and time.monotonic() < turn_ends:
        for kind in kinds:
            _run_slice(kind, queue, claim)
        kinds = due_kinds(queue)


def _run_slice(kind: KindName, queue: Queue, claim: UUID) -> None:
    """Kinds share a queue by time, or jobs that are retried one by one would each wait for another kind's batch."""
    slice_ends = time.monotonic() + SLICE_SECONDS
    while time.monotonic() < slice_ends:
        with _time_limit(KINDS[kind].seconds):
            if not run_batch(kind, queue, claim):
                return


@contextmanager
def _time_limit(seconds: int) -> Iterator[None]:
    """The alarm logs where the process is, and ends it even when that is in C code. Celery then starts another."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    faulthandler.register(signal.SIGALRM, sys.__stderr__ or sys.stderr, chain=True)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        faulthandler.unregister(signal.SIGALRM)


def _excuse_when_possible(claim: UUID) -> None:
    while True:
        time.sleep(1)
        connection.close()
        with suppress(OperationalError, InterfaceError):
            return excuse(claim)
