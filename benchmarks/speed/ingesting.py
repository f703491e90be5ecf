"""From `chainapp ingest` to stored events, with every queue's workers and the scheduler running."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context
from pathlib import Path

from benchmarks.desks.desk import Desk
from benchmarks.desks.programs import Program, family, wait_for
from benchmarks.speed.bench import Figures, SpeedPlan, command, new_desk, seconds
from benchmarks.speed.texts import demo, news, saved
from chainapp.jobs.kinds import QUEUES

DOCUMENTS, MEMORY_DOCUMENTS = 3000, 20_000
PATIENCE = 1800  # seconds


def ingest(plan: SpeedPlan) -> Figures:
    """Measure throughput by the number of workers.

    Each number of workers gets an empty desk. Both `extract` and `ingest` are timed from their start.
    """
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        one, two = (pool.apply(_rates, (plan, workers)) for workers in (1, 2))
    return {
        "documents_a_second": {"extract": one["extract"], "one_worker": one["stored"], "two_workers": two["stored"]},
        "one_worker_over_extract": one["stored"] / one["extract"],
        "two_workers_over_one": two["stored"] / one["stored"],
        "two_workers_grouped_a_second": two["grouped"],
    }


def memory(plan: SpeedPlan) -> Figures:
    """Resident megabytes of the process that does the work, after each tenth of the documents."""
    rows, sizes, processes = news(plan.corpora, plan.documents or MEMORY_DOCUMENTS), [], set()
    with new_desk(plan.database) as desk, _document_worker(desk, 1) as worker:
        for tenth in range(10):
            ingest_all(desk, saved(rows[tenth::10], desk.home / "news.jsonl"))
            _, child = family(worker.process)
            processes.add(child.pid)
            sizes.append(child.memory_info().rss / 1e6)
    return {"documents": len(rows), "megabytes": sizes, "growth": sizes[-1] / sizes[0], "restarts": len(processes) - 1}


@contextmanager
def background(desk: Desk, workers: int) -> Iterator[None]:
    """Start all but the web server, warmed up on the demo's documents."""
    with ExitStack() as stack:
        stack.enter_context(_document_worker(desk, workers))
        stack.enter_context(desk.program("worker", "--queues", *(set(QUEUES) - {"documents"})))
        stack.enter_context(desk.program("scheduler"))
        ingest_all(desk, saved(demo(), desk.home / "demo.jsonl"))
        wait_until_done("group")
        time.sleep(2)  # for processes that had nothing to do to finish starting
        yield


def wait_until_done(*kinds: str) -> None:
    from chainapp.models import Job

    wait_for(lambda: not Job.objects.filter(kind__in=kinds, due__isnull=False).exists(), PATIENCE)


def _rates(plan: SpeedPlan, workers: int) -> Figures:
    rows = news(plan.corpora, plan.documents or DOCUMENTS)
    with new_desk(plan.database) as desk:
        path = saved(rows, desk.home / "news.jsonl")
        times = {"extract": seconds(lambda: command(desk, "extract", path))} if workers == 1 else {}
        with background(desk, workers):
            times["stored"] = seconds(lambda: ingest_all(desk, path))
            if workers == 2:
                times["grouped"] = times["stored"] + seconds(lambda: wait_until_done("group"))
    return {name: len(rows) / taken for name, taken in times.items()}


def _document_worker(desk: Desk, processes: int) -> Program:
    return desk.program("worker", "--queues", "documents", "--processes", processes)


def ingest_all(desk: Desk, path: Path) -> None:
    command(desk, "ingest", path)
    wait_until_done("process", "process_slow")
