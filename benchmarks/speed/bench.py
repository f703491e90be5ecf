"""What every part is given, and how it takes times."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.desks.desk import Desk
from benchmarks.desks.servers import servers

Figures = dict[str, Any]


class SpeedPlan(NamedTuple):
    """The sizes and settings of a speed run. A size that is None is the part's own."""

    database: str
    corpora: Path | None
    documents: int | None
    events: int | None
    analysts: int


@contextmanager
def new_desk(database: str) -> Iterator[Desk]:
    """An empty desk. This process is attached to it, so import what needs Django afterwards."""
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        servers() if database == "postgresql" else nullcontext() as running,
    ):
        desk = Desk(Path(folder), **running.variables if running else {})
        desk.attach()
        yield desk


def command(desk: Desk, *arguments: object) -> str:
    done = desk.run(*arguments)
    if done.returncode:
        raise RuntimeError(f"chainapp {arguments[0]} failed: {done.stderr[-2000:]}")
    return done.stdout


def seconds(work: Callable[[], object], best_of: int = 1, clock: Callable[[], float] = time.perf_counter) -> float:
    """Time some work, by default on the wall clock, so that a database server's time counts."""

    def once() -> float:
        start = clock()
        work()
        return clock() - start

    return min(once() for _ in range(best_of))


def childrens_cpu() -> float:
    """A clock for programs that this one runs to their end."""
    usage = getrusage(RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
