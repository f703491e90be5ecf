import os
import warnings
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import connection

from chainapp.errors import UserError
from chainapp.jobs.kinds import QUEUES, Queue
from workers.command import DeskCommand
from workers.supervisor import Supervisor


def worker_commands(queues: Iterable[Queue], processes: int | None = None) -> dict[str, list[str]]:
    """Each queue gets processes of its own, so that no slow job can stand in front of a fresh document."""
    size = [] if processes is None else ["--processes", str(processes)]
    return {f"{queue} worker": ["worker", "--queues", queue, *size] for queue in queues}


class Command(DeskCommand):
    help = "Start only workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=QUEUES, default=QUEUES, help="default: all of them")
        parser.add_argument("--processes", type=int, help="how many jobs each queue runs at once")

    def handle(self, *args: Any, queues: list[Queue], processes: int | None, **options: Any) -> None:
        if processes is not None and processes < 1:
            raise UserError("--processes must be at least 1.")
        connection.close()
        if len(queues) == 1:
            _work(queues[0], processes)
            return
        with Supervisor(worker_commands(queues, processes)) as supervisor:
            supervisor.keep_running()


def _work(queue: Queue, processes: int | None) -> None:
    from workers.celery import app

    usual = {"documents": settings.WORKER_PROCESSES, "slow": 2}
    os.nice({"documents": 5, "training": 15}.get(queue, 10))  # analysts' pages come first for the CPU
    warnings.filterwarnings("ignore", "You're running the worker with superuser")  # it advises an option we lack
    pool = ["-n", f"{queue}.{os.getpid()}@%h", "-Q", queue, "-c", str(processes or usual.get(queue, 1))]
    app.worker_main(["--quiet", "worker", *pool, "--without-gossip", "--without-mingle", "--without-heartbeat"])
