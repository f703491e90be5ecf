from typing import Any

from django.apps import AppConfig

from chainapp.jobs.kinds import Queue


class WorkersConfig(AppConfig):
    name = "workers"

    def ready(self) -> None:
        from chainapp.jobs.queue import work_added

        work_added.connect(_wake)


def _wake(queue: Queue, **_: Any) -> None:
    from workers.celery import wake  # importing Celery would slow the commands that queue nothing

    wake(queue)
