from typing import Any

from workers.celery import app
from workers.command import DeskCommand


class Command(DeskCommand):
    help = "Start only the scheduler."

    def handle(self, *args: Any, **options: Any) -> None:
        # The schedule is kept in memory: Celery's default is a pickle file, which a kill can corrupt.
        app.start(["--quiet", "beat", "--scheduler", "celery.beat:Scheduler"])
