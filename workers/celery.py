"""The Celery app. Its messages carry no work, so losing one only delays a job until the next sweep."""

import logging
import os
from typing import Any

from celery import Celery, signals
from django.conf import settings

from chainapp.core.home import home
from chainapp.jobs.kinds import Queue

logger = logging.getLogger(__name__)


def _broker() -> dict[str, Any]:
    if settings.BROKER_URL:
        return {
            "broker_url": settings.BROKER_URL,
            "broker_transport_options": {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0},
            "worker_prefetch_multiplier": 1,
        }
    messages = str(home("broker"))
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport": "workers.transport:Transport",
        "broker_transport_options": {"data_folder_in": messages, "data_folder_out": messages, "polling_interval": 0.05},
        # With a limit, Celery stalls for two seconds after each message. A busy pool stops it reading anyway.
        "worker_prefetch_multiplier": 0,
    }


os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks import every view
app = Celery("chainapp", include=["workers.tasks"])
app.conf.update(
    **_broker(),
    broker_connection_max_retries=None,
    task_publish_retry=False,
    task_ignore_result=True,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # it affects none of ours, but unset it warns
    worker_enable_remote_control=False,
    worker_lost_wait=1,
    worker_max_memory_per_child=900_000,  # in KiB; training gives its memory back this way
    worker_proc_alive_timeout=60,  # on a busy host, the default kills new processes in a loop
)


@signals.setup_logging.connect
def _keep_djangos_logging(**_: Any) -> None:
    """Celery replaces the logging set-up unless this signal has a receiver."""


def wake(queue: Queue) -> None:
    """One waiting message does for any number of jobs, so none pile up while the workers are busy or away."""
    send(queue, "work", queue, unless_waiting=True)


def send(queue: Queue, task: str, *arguments: str, unless_waiting: bool = False) -> None:
    try:
        with app.producer_or_acquire() as producer:
            if not (unless_waiting and producer.channel.queue_declare(queue).message_count):
                app.send_task(task, arguments, queue=queue, producer=producer)
    except Exception as error:  # each transport has errors of its own, and none of them loses work
        logger.warning("The broker cannot be used (%s). The work is stored, and starts when it is back.", error)
