"""The tasks. What they do is in chainapp.jobs."""

import faulthandler
import sys
import time

from django.db import close_old_connections

from chainapp.jobs.kinds import KINDS, Queue
from chainapp.jobs.queue import enqueue
from chainapp.jobs.running import due_kinds, run_batch
from workers.celery import app, wake

# Between turns a worker can shut down, give back memory, or serve another of its queues.
TURN_SECONDS = 3


@app.task(name="work")
def work(queue: Queue) -> None:
    """Run the queue's jobs for one turn. Those whose lease ran out are due again, so this is also the sweep."""
    close_old_connections()
    if not (kinds := due_kinds(queue)):
        return
    wake(queue)  # for an idle worker to join in, or else for this one's next turn
    turn_ends = time.monotonic() + TURN_SECONDS
    while kinds and time.monotonic() < turn_ends:
        for kind in kinds:
            _run_or_die(kind)
        kinds = due_kinds(queue)


@app.task(name="request")
def request(kind: str) -> None:
    enqueue(kind)


def _run_or_die(kind: str) -> None:
    # This ends the process even when it is stuck in C code, and logs where. Celery then starts another.
    faulthandler.dump_traceback_later(KINDS[kind].seconds, exit=True, file=sys.__stderr__ or sys.stderr)
    try:
        run_batch(kind)
    finally:
        faulthandler.cancel_dump_traceback_later()
