"""One set-up's run. What needs Django is imported once the desk is attached."""

import random
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from celery.platforms import set_pdeathsig
from django.db import Error, connection
from django.utils import timezone

from benchmarks.desks.desk import is_healthy
from benchmarks.desks.programs import free_port, wait_for
from benchmarks.faults.people import PASSWORD, Ledger, Person, documents
from benchmarks.faults.setups import SETUPS, Deployment

ANALYSTS = 4
PATIENCE = 300  # seconds for the desk to come back, or at the end to get any further. What is still owed is lost
AUDITED_KINDS = ("process", "process_slow", "judge")


class KillPlan(NamedTuple):
    documents: int
    kills: int
    seed: int
    keep: Path | None


def trial(name: str, plan: KillPlan) -> dict[str, Any]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # however the benchmark ends, its desk must stop
    set_pdeathsig("SIGTERM")
    random.seed(plan.seed)
    port, started = free_port(), time.monotonic()
    place = nullcontext(plan.keep) if plan.keep else TemporaryDirectory(ignore_cleanup_errors=True)
    with place as folder, SETUPS[name](Path(folder, name), port) as setup:
        from benchmarks.faults.audit import audit
        from chainapp.jobs.backlog import set_aside_jobs

        run = KillRun(setup, f"http://127.0.0.1:{port}")
        run.play(plan)
        lost, duplicated = audit(run.ledger)
        return {
            "lost": sum(lost.values()),
            "duplicated": sum(duplicated.values()),
            "documents": len(run.ledger.documents),
            "edits": len(run.ledger.actions),
            "rewards": len({action.document for action in run.ledger.actions}),
            "kills": run.kills.total(),
            "kills_with_documents_in_hand": run.busy_kills,
            "killed": run.kills,
            "requests_sent_again": len(run.ledger.resent),
            "requests_refused": run.ledger.refused,
            "jobs_set_aside": set_aside_jobs().count(),
            "lost_by_kind": lost,
            "duplicated_by_kind": duplicated,
            "seconds": round(time.monotonic() - started),
        }


class KillRun:
    def __init__(self, setup: Deployment, url: str) -> None:
        self.setup, self.url, self.ledger = setup, url, Ledger()
        self.kills: Counter[str] = Counter()
        self.busy_kills = 0

    def play(self, plan: KillPlan) -> None:
        """In each round a share of the documents is sent, and something is killed while workers hold them."""
        feeder, *analysts = (self._person(f"analyst{number}") for number in range(ANALYSTS + 1))
        rows, enough = documents(plan.documents), threading.Event()
        self._wait(lambda: is_healthy(self.url))
        with ThreadPoolExecutor(ANALYSTS + 1) as pool:
            try:
                reviews = [pool.submit(one.review, seat, ANALYSTS, enough) for seat, one in enumerate(analysts)]
                for number, victim in enumerate(self._victims(plan.kills)):
                    sending = pool.submit(feeder.submit, self.setup.desk, rows[number :: plan.kills])
                    self._strike(victim)
                    self._wait(sending.done)
                    sending.result()
                enough.set()
                for review in reviews:
                    self._wait(review.done)
                    review.result()
            finally:
                enough.set()
                self.ledger.closing.set()
        self._catch_up()

    def _catch_up(self) -> None:
        """Wait for as long as the work owed keeps falling, so that a slow machine is not taken for a faulty desk."""
        fewest = sys.maxsize

        def has_fallen() -> bool:
            nonlocal fewest
            before, owed = fewest, _count_jobs(kind__in=AUDITED_KINDS, due__isnull=False)
            fewest = fewest if owed is None else min(fewest, owed)
            return fewest < before

        with suppress(TimeoutError):
            while fewest:
                self._wait(has_fallen)

    def _victims(self, count: int) -> list[str]:
        """The things to kill, in an order that gives each its turn before any has another."""
        names = list(self.setup.victims)
        return [name for _ in range(count // len(names) + 1) for name in random.sample(names, len(names))][:count]

    def _strike(self, victim: str) -> None:
        from chainapp.jobs.leases import LEASE

        claimed_from_now_on = {"kind": "process", "claim__isnull": False, "due__gt": timezone.now() + LEASE}
        with suppress(TimeoutError):
            self._wait(lambda: _count_jobs(**claimed_from_now_on), seconds=15)
            self.busy_kills += 1
        self._wait(self.setup.victims[victim])
        self.kills[victim] += 1
        print(f"{self.kills.total()}: killed the {victim}", file=sys.stderr)
        time.sleep(random.uniform(0.5, 3))  # for the rest of the desk to meet the gap

    def _wait(self, condition: Callable[[], object], seconds: float = PATIENCE) -> None:
        """Wait, and meanwhile start again whatever has died, as a service manager would."""

        def check() -> object:
            for program in self.setup.programs:
                program.revive()
            return condition()

        wait_for(check, seconds)

    def _person(self, name: str) -> Person:
        from chainapp.models import User
        from chainapp.review.accounts import create_token

        return Person(self.url, name, create_token(User.objects.create_user(name, password=PASSWORD), ""), self.ledger)


def _count_jobs(**conditions: Any) -> int | None:
    """Count the jobs, or None while the database is down."""
    from chainapp.models import Job

    try:
        return Job.objects.filter(**conditions).count()
    except Error:
        return None
    finally:
        connection.close()  # one that stayed open would spare SQLite its recovery after a kill
