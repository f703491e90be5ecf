"""The Celery app. Its messages carry no work, so losing one only delays a job until the next sweep."""

import logging
import os
from typing import Any, get_args

from celery import Celery, signals
from django.conf import settings

from chainapp.home import home
from chainapp.jobs.kinds import KINDS, Queue

logger = logging.getLogger(__name__)

QUEUES: tuple[Queue, ...] = get_args(Queue)
SWEEP_SECONDS = 5
_STALE_SECONDS = 60


def _broker() -> dict[str, Any]:
    if settings.BROKER_URL:
        timeouts = {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0}
        return {"broker_url": settings.BROKER_URL, "broker_transport_options": timeouts}
    messages = str(home("broker", "messages"))
    folders = {"data_folder_in": messages, "data_folder_out": messages, "control_folder": home("broker", "control")}
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport": "workers.transport:Transport",
        "broker_transport_options": {**folders, "polling_interval": 0.05},
    }


def _every(seconds: int, task: str, argument: str, queue: Queue) -> dict[str, Any]:
    options = {"queue": queue, "expires": max(seconds, _STALE_SECONDS)}
    return {"task": task, "args": [argument], "schedule": seconds, "options": options}


os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks import every view
app = Celery("chainapp", include=["workers.tasks"])
app.conf.update(
    **_broker(),
    broker_connection_max_retries=None,
    task_publish_retry=False,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    worker_max_memory_per_child=900_000,  # in KiB; training gives its memory back this way
    beat_schedule={
        **{f"sweep {queue}": _every(SWEEP_SECONDS, "work", queue, queue) for queue in QUEUES},
        **{name: _every(kind.every, "request", name, kind.queue) for name, kind in KINDS.items() if kind.every},
    },
)


@signals.setup_logging.connect
def _keep_djangos_logging(**_: Any) -> None:
    """Celery replaces the logging set-up unless this signal has a receiver."""


def wake(queue: Queue) -> None:
    try:
        app.send_task("work", [queue], queue=queue, expires=_STALE_SECONDS)
    except Exception as error:  # each transport has errors of its own, and none of them loses work
        logger.warning("The broker cannot be reached (%s). The work is stored, and starts when it is back.", error)
