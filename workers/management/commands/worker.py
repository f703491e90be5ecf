import os
import warnings
from argparse import ArgumentParser
from typing import Any

from django.db import connection

from workers.celery import QUEUES, app
from workers.command import DeskCommand


class Command(DeskCommand):
    help = "Start only a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=QUEUES, default=QUEUES, help="default: all of them")
        parser.add_argument("--processes", type=int, default=1, help="how many jobs to run at once (default: 1)")

    def handle(self, *args: Any, queues: list[str], processes: int, **options: Any) -> None:
        # Analysts' pages come first for the CPU, then fresh documents, then the rest.
        os.nice(5 if "documents" in queues else 10)
        warnings.filterwarnings("ignore", "You're running the worker with superuser")  # it advises an option we lack
        connection.close()
        name = f"{'+'.join(queues)}.{os.getpid()}@%h"
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(["--quiet", "worker", "-n", name, "-Q", ",".join(queues), "-c", str(processes), *alone])
