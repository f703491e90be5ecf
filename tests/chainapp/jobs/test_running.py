import threading
import time
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from benchmarks.desks.programs import wait_for
from chainapp.errors import UserError
from chainapp.jobs import leases, running
from chainapp.jobs.kinds import KINDS, Kind
from chainapp.jobs.queue import enqueue
from chainapp.jobs.running import MAX_ATTEMPTS, excuse, run_batch, run_due
from chainapp.models import Job

pytestmark = [pytest.mark.pipeline, pytest.mark.django_db(transaction=True)]

done, abandoned, outages = [], [], []


class Killed(BaseException):
    """Leaves the job as a killed worker does."""


def handle(keys):
    for key, error in {"bug": RuntimeError("a bug"), "bad": UserError("bad input"), "kill": Killed()}.items():
        if key in keys:
            raise error
    if keys == ["outage"] and len(outages) <= MAX_ATTEMPTS:
        raise OperationalError("the server closed the connection")
    if keys == ["mended"] and not done:
        done.append("failed")
        enqueue("test", keys)
        raise UserError("bad input")
    if keys == ["again"] and not done:
        enqueue("test", keys)
    if keys == ["long"]:
        time.sleep(1.2)
        assert not leases.due_jobs("test").exists()
    done.extend(keys)


def give_up(key, cause):
    abandoned.append((key, cause))


@pytest.fixture(autouse=True)
def kind(monkeypatch):
    monkeypatch.setitem(KINDS, "test", Kind(f"{__name__}.handle", "slow", batch=5, gave_up=f"{__name__}.give_up"))
    monkeypatch.setattr(running, "RETRY_DELAY", timedelta())
    done.clear()
    abandoned.clear()


def test_asking_twice_runs_once():
    enqueue("test", ["a", "a"])
    enqueue("test", ["a"])
    run_due("test")
    assert done == ["a"]
    assert not Job.objects.exists()


def test_grouping_gives_way_to_fresh_documents_but_not_for_ever():
    enqueue("group", [1])
    assert leases.due_kinds("slow") == ["group"]
    enqueue("process", [2])
    assert leases.due_kinds("slow") == []
    Job.objects.update(due=timezone.now() - leases.GIVES_WAY_FOR)
    assert leases.due_kinds("slow") == ["group"]


def test_asking_while_it_runs_makes_it_run_again():
    enqueue("test", ["again"])
    run_due("test")
    assert done == ["again", "again"]


def test_workers_never_share_a_job():
    def work():
        run_due("test")
        connection.close()

    enqueue("test", range(100))
    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(map(int, done)) == list(range(100))


def test_a_failing_job_is_set_aside_and_its_batch_goes_on():
    enqueue("test", ["a", "bad", "bug", "z"])
    run_due("test")
    assert sorted(done) == ["a", "z"]
    assert sorted(abandoned) == [("bad", "bad input"), ("bug", "RuntimeError: a bug")]


def test_a_job_that_kills_its_workers_waits_for_its_lease_and_is_set_aside_in_the_end():
    enqueue("test", ["kill"])
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(Killed):
            run_batch("test")
        assert not run_batch("test")
        Job.objects.update(due=timezone.now())
    run_due("test")
    assert "crashed or was stopped" in abandoned[0][1]


def test_a_job_that_was_set_aside_can_be_asked_for_again():
    enqueue("test", ["bad"])
    run_due("test")
    enqueue("test", ["bad"])
    run_due("test")
    assert len(abandoned) == 2


def test_a_living_worker_keeps_its_lease(monkeypatch):
    monkeypatch.setattr(leases, "LEASE", timedelta(seconds=1))
    enqueue("test", ["long"])
    run_due("test")
    assert done == ["long"]


def test_an_outage_uses_up_no_attempt():
    enqueue("test", ["outage"])
    for _ in range(MAX_ATTEMPTS + 1):
        with pytest.raises(OperationalError):
            run_batch("test", claim=(claim := uuid4()))
        outages.append(excuse(claim))
    run_due("test")
    assert (done, abandoned) == (["outage"], [])


def test_a_request_that_arrives_during_a_last_attempt_is_kept(monkeypatch):
    monkeypatch.setitem(KINDS, "test", Kind(f"{__name__}.handle", "slow"))
    enqueue("test", ["mended"])
    run_due("test")
    assert done == ["failed", "mended"]


def test_a_job_is_tried_again_on_its_retry_queue(monkeypatch):
    monkeypatch.setitem(KINDS, "test", Kind(f"{__name__}.handle", "documents", retry_queue="slow"))
    enqueue("test", ["bug"])
    assert [run_batch("test", queue) for queue in ("slow", "documents", "documents", "slow")] == [0, 1, 0, 1]


@pytest.mark.skipif(connection.vendor == "sqlite", reason="it has one writer, and so no deadlock")
def test_finishing_a_batch_cannot_deadlock_with_a_bulk_action():
    def finish():
        leases.change_claimed(claim, lambda jobs: jobs.filter(asked_again=False).delete())
        connection.close()

    enqueue("test", "ab")
    leases.take("test", None, claim := uuid4())
    with transaction.atomic():
        enqueue("test", "b")
        (worker := threading.Thread(target=finish)).start()
        wait_for(lambda: not Job.objects.filter(key="a").exists(), seconds=10)
        enqueue("test", "a")
    worker.join()
    assert Job.objects.filter(asked_again=True).count() == 2
