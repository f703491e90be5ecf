"""An analyst alone on a running desk, and then the whole team during an ingest."""

import statistics
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from benchmarks.desks.desk import is_healthy
from benchmarks.desks.programs import free_port, wait_for
from benchmarks.faults.people import PASSWORD, Ledger, Person
from benchmarks.speed.bench import Figures, SpeedPlan, new_desk
from benchmarks.speed.ingesting import background, ingest_all
from benchmarks.speed.texts import news, saved

DOCUMENTS = 5000
IDLE_EDITS = 12


def analysts(plan: SpeedPlan) -> Figures:
    port = free_port()
    with new_desk(plan.database) as desk, desk.program("web", "--port", port), background(desk, 2):
        path = saved(news(plan.corpora, plan.documents or DOCUMENTS), desk.home / "news.jsonl")
        team = _Team(f"http://127.0.0.1:{port}")
        with team.at_work(1) as edits:
            wait_for(lambda: len(edits) >= IDLE_EDITS)
            idle = list(edits.values())
        with team.at_work(plan.analysts) as edits:
            wait_for(lambda: len(edits) >= plan.analysts)  # by now they have logged in
            edits.clear()
            ingest_all(desk, path)
            busy = list(edits.values())
    medians = {"idle": statistics.median(idle), "busy": statistics.median(busy)}
    return {
        "errors": team.ledger.refused + team.ledger.resent,
        "edits": len(busy),
        "median_ms": medians,
        "times_idle": medians["busy"] / medians["idle"],
        "busy_95th_percentile_ms": statistics.quantiles(busy, n=20)[-1],
    }


class _Team:
    def __init__(self, url: str) -> None:
        self.url, self.ledger = url, Ledger()
        wait_for(lambda: is_healthy(url))

    @contextmanager
    def at_work(self, size: int) -> Iterator[dict[bytes, float]]:
        """The milliseconds of each edit so far, by its form, so that one which is sent twice counts once."""
        edits: dict[bytes, float] = {}

        def note(response: httpx.Response) -> None:
            if response.url.path.endswith("/do/edit"):
                response.read()
                edits.setdefault(response.request.read(), 1000 * response.elapsed.total_seconds())

        people, enough = [self._person(f"analyst{seat}of{size}") for seat in range(size)], threading.Event()
        for person in people:
            person.client.event_hooks = {"response": [note]}
        with ThreadPoolExecutor(size) as pool:
            reviews = [pool.submit(person.review, seat, size, enough) for seat, person in enumerate(people)]
            try:
                yield edits
            finally:
                enough.set()
        for review in reviews:
            review.result()

    def _person(self, name: str) -> Person:
        from chainapp.models import User
        from chainapp.review.accounts import create_token

        return Person(self.url, name, create_token(User.objects.create_user(name, password=PASSWORD), ""), self.ledger)
