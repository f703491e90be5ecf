"""What grows with the archive: pages, the memory of an export, and learning from one more review."""

import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import psutil

from benchmarks.desks.desk import Desk
from benchmarks.speed.bench import Figures, SpeedPlan, new_desk, seconds
from benchmarks.speed.texts import news

if TYPE_CHECKING:
    from chainapp.models import User

T = TypeVar("T")
EVENTS = {"sqlite": 100_000, "postgresql": 1_000_000}
EXPORTED_EVENTS = 100_000
TIMED_REVIEWS = 5


def pages(plan: SpeedPlan) -> Figures:
    events = plan.events or EVENTS[plan.database]
    with new_desk(plan.database):
        from django.test import Client

        from benchmarks.speed.pages import compared, page_times

        client, user = Client(headers={"Host": "localhost"}), _admin()
        client.force_login(user)
        return {"events": events} | compared(*_small_and_large(user, events, partial(page_times, client)))


def export(plan: SpeedPlan) -> Figures:
    events = plan.events or EXPORTED_EVENTS
    with new_desk(plan.database) as desk:
        from chainapp.search.exports.formats import FORMATS

        small, large = _small_and_large(_admin(), events, lambda: {name: _export(desk, name) for name in FORMATS})
    growth = {name: large[name] | {"growth": large[name]["megabytes"] / small[name]["megabytes"]} for name in FORMATS}
    return {"events": events} | growth


def learning(plan: SpeedPlan) -> Figures:
    with new_desk(plan.database):
        from benchmarks.speed.archive import BLOCK, REVIEWED_BLOCKS, REVIEWS

        user, texts = _admin(), iter(row["text"] for row in news(None, 2 * TIMED_REVIEWS))

        def median() -> float:
            return statistics.median(_learn_from(user, next(texts)) for _ in range(TIMED_REVIEWS))

        few, many = _small_and_large(user, BLOCK * REVIEWED_BLOCKS, median)
    return {"reviews": [REVIEWS, REVIEWS * REVIEWED_BLOCKS], "seconds": [few, many], "growth": many / few}


def _admin() -> "User":
    from chainapp.models import User

    return User.objects.create(username="benchmark", role=User.Role.ADMIN)


def _small_and_large(user: "User", events: int, measure: Callable[[], T]) -> tuple[T, T]:
    from benchmarks.speed.archive import SyntheticArchive

    archive = SyntheticArchive(user)
    small = measure()
    archive.grow(events)
    return small, measure()


def _export(desk: Desk, format: str) -> Figures:
    running = desk.program("export", "--format", format)
    peak = cpu = 0.0
    with running, suppress(psutil.NoSuchProcess):
        while running.process.poll() is None:
            peak, cpu = max(peak, running.process.memory_info().rss), sum(running.process.cpu_times()[:2])
            time.sleep(0.05)
    if running.process.returncode:
        raise subprocess.CalledProcessError(running.process.returncode, running.command)
    running.log.unlink()
    return {"megabytes": peak / 1e6, "cpu_seconds": cpu}


def _learn_from(user: "User", text: str) -> float:
    """The seconds of the jobs that follow a review: its replay and reward, a new policy, and the check for training."""
    from chainapp import review
    from chainapp.documents.storing import store
    from chainapp.events import Event, Submission
    from chainapp.feedback.rewards import judge_documents
    from chainapp.feedback.training import train_if_due
    from chainapp.feedback.updating import update_policy
    from chainapp.jobs.running import run_due

    [(document, _)] = store([Submission("reviewed", text)], "benchmark")
    run_due("process")
    review.add(user, document, Event("riot"))
    return sum(seconds(partial(job, [str(document.pk)])) for job in (judge_documents, update_policy, train_if_due))
