import logging
import signal
import time
from contextlib import suppress
from typing import Any

from django.db import InterfaceError, OperationalError, connection

from chainapp.db.outages import outage_message
from chainapp.jobs.kinds import KINDS, QUEUES
from chainapp.jobs.leases import due_kinds
from chainapp.jobs.queue import enqueue
from workers.celery import wake
from workers.command import DeskCommand

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2


class Command(DeskCommand):
    help = "Start only the scheduler. It asks for regular work, and wakes workers for jobs that have fallen due."

    def handle(self, *args: Any, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        asked: dict[str, float] = {}
        with suppress(KeyboardInterrupt):
            while True:
                try:
                    _sweep(asked)
                except (OperationalError, InterfaceError) as error:
                    logger.warning(outage_message(error))
                    connection.close()
                time.sleep(SWEEP_SECONDS)


def _sweep(asked: dict[str, float]) -> None:
    """`asked` holds when each kind of regular work was last asked for."""
    for queue in filter(due_kinds, QUEUES):
        wake(queue)
    for name, kind in KINDS.items():
        if kind.every and (name not in asked or time.monotonic() - asked[name] >= kind.every):
            enqueue(name)
            asked[name] = time.monotonic()
