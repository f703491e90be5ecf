"""Real workers, with documents that harm them and with homes of their own."""

import os
from contextlib import ExitStack
from itertools import count
from urllib.request import urlopen

import pytest
from django.conf import settings
from django.db import connection
from django.utils import timezone

from benchmarks.desks.desk import is_healthy
from benchmarks.desks.programs import family, free_port, wait_for
from chainapp.chain.policy.learned import LearnedPolicy
from chainapp.documents.processing import SLOW_LENGTH
from chainapp.documents.storing import store
from chainapp.events import Submission
from chainapp.jobs.running import MAX_ATTEMPTS
from chainapp.models import Document, Job
from chainapp.registry.versions import POLICY, offer
from learning.promotion import PromotionTest
from tests.desk import Desk
from workers.celery import app, wake

pytestmark = [pytest.mark.pipeline, pytest.mark.django_db(transaction=True)]
numbers = count()


@pytest.fixture
def start(tmp_path):
    """Starts a command, in a home of its own where the desk has servers to share."""
    plugin = tmp_path / "hazard-1.dist-info"
    plugin.mkdir()
    (plugin / "METADATA").write_text("Name: hazard\nVersion: 1\n")
    (plugin / "entry_points.txt").write_text("[chainapp.services]\nhazard = tests.workers.hazard:Hazard\n")
    path = os.pathsep.join(map(str, (tmp_path, settings.PACKAGES)))
    with ExitStack() as stack:
        yield lambda *command: stack.enter_context(
            Desk.on_test_database(tmp_path / f"host{next(numbers)}", PYTHONPATH=path).program(*command)
        )


def submit(*words):
    texts = [f"{word} and the police said that a bomb had killed {next(numbers)} people." for word in words]
    return [document for document, _ in store([Submission("a", text) for text in texts], "test")]


def settled(document):
    wait_for(lambda: Document.objects.filter(pk=document.pk).exclude(status=Document.Status.QUEUED).exists())
    return Document.objects.get(pk=document.pk)


def test_documents_that_crash_or_hang_a_worker_are_set_aside_with_their_cause(start):
    before, crashing, hanging, after = submit("Then", "crash", "hang", "Later")
    start("worker", "--queues", "documents", "slow", "--processes", 1)
    start("scheduler")
    failed_once = Job.objects.filter(kind="process", attempts=1, claim=None)
    wait_for(lambda: failed_once.count() == 4)
    failed_once.update(attempts=MAX_ATTEMPTS - 1, due=timezone.now())  # the tries between add only time
    assert [settled(document).status for document in (before, after)] == ["processed", "processed"]
    assert settled(crashing).error == "It crashed its worker, with signal 11 (SIGSEGV)."
    assert settled(hanging).error == "It ran past its time limit."
    assert not Job.objects.filter(kind="process").exists()


def test_slow_work_does_not_hold_up_a_fresh_document(start):
    start("worker", "--queues", "documents", "slow", "--processes", 1)
    submit(*["wait " * (SLOW_LENGTH // 4)] * 3)
    wait_for(Job.objects.filter(kind="process_slow", claim__isnull=False).exists)
    assert settled(*submit("Then")).status == "processed"
    assert Job.objects.filter(kind="process_slow").count() == 3


@pytest.mark.skipif(connection.vendor == "sqlite" or not settings.BROKER_URL, reason="it needs PostgreSQL and Redis")
def test_workers_in_separate_homes_all_pick_up_a_new_policy_and_model(start):
    def read_without(other):
        for process in (paused := family(other.process)):
            process.suspend()
        [document] = submit("Then")
        wait_for(lambda: wake("documents") or document.runs.exists())  # the paused one may have taken a message
        wait_for(lambda: not Job.objects.filter(kind="process").exists())
        for process in paused:
            process.resume()
        return settled(document).title, document.runs.get().policy_version

    workers = [start("worker", "--queues", "documents", "--processes", 1) for _ in range(2)]
    wait_for(lambda: all(len(family(worker.process)) > 1 for worker in workers))
    assert list(map(read_without, workers)) == [("no model", 0)] * 2
    offer("hazard", b"a new model", PromotionTest(True))
    offer(POLICY, LearnedPolicy().to_bytes(), PromotionTest(True))
    assert list(map(read_without, workers)) == [("a new model", 1)] * 2


def test_waking_a_queue_again_adds_no_message():
    for _ in range(5):
        wake("learning")
    with app.connection() as broker:
        assert broker.default_channel.queue_declare("learning").message_count == 1


def test_the_web_server_alone_prints_a_link_that_creates_the_admin(start):
    web = start("web", "--port", port := free_port())
    wait_for(lambda: is_healthy(f"http://127.0.0.1:{port}") or web.process.poll() is not None)
    assert f":{port}/setup/" in web.log.read_text()
    [link] = [word for word in web.log.read_text().split() if f":{port}/setup/" in word]
    assert b"Create and sign in" in urlopen(link).read()
