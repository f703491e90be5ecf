import threading
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from chainapp.errors import UserError
from chainapp.jobs import leases, running
from chainapp.jobs.kinds import KINDS, Kind
from chainapp.jobs.queue import enqueue
from chainapp.jobs.running import MAX_ATTEMPTS, run_batch, run_due
from chainapp.models import Job

pytestmark = [pytest.mark.pipeline, pytest.mark.django_db(transaction=True)]

done, abandoned = [], []


class Killed(BaseException):
    """Leaves the job as a killed worker does."""


def handle(keys):
    for key, error in {"bug": RuntimeError("a bug"), "bad": UserError("bad input"), "kill": Killed()}.items():
        if key in keys:
            raise error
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
