import pytest
from django.utils import timezone

from chainapp.documents.feeds import queue_due_feeds
from chainapp.jobs.running import run_due
from chainapp.models import Document, Feed
from tests.chainapp.intake.files import feed
from tests.servers import reply

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]
RIOT, FIRE = {"title": "Riot in Goma"}, {"title": "Fire in Beni"}


@pytest.fixture
def wire(server, monkeypatch):
    monkeypatch.setenv("CHAINAPP_PRIVATE_HOSTS", "127.0.0.1")
    server.answers = [reply(feed(RIOT), ETag='"1"')]
    Feed.objects.create(url=server.url)
    return server


def tick(time_passes=True):
    if time_passes:
        Feed.objects.update(next_poll=timezone.now())
    queue_due_feeds([""])
    run_due("poll_feed")
    return Feed.objects.get()


def test_a_feed_is_polled_when_it_is_due(wire):
    tick()
    tick(time_passes=False)
    Feed.objects.update(paused=True)
    polled = tick()
    assert (len(wire.requests), polled.title, polled.added, Document.objects.get().source) == (1, "Wire", 1, "Wire")


def test_an_unchanged_feed_is_not_sent_again(wire):
    wire.answers.append(reply(status=304))
    tick()
    assert (tick().error, wire.requests[1].headers["If-None-Match"]) == ("", '"1"')


def test_a_deleted_document_does_not_come_back(wire):
    wire.answers.append(reply(feed(FIRE, RIOT)))
    tick()
    Document.objects.all().delete()
    tick()
    assert Document.objects.get().title == "Fire in Beni"


def test_a_failure_is_shown_until_a_poll_works(wire):
    wire.answers[:0] = [reply(status=500), reply("<html>Sign in</html>")]
    assert "status 500" in tick().error
    assert "not an RSS or Atom feed" in tick().error
    assert tick().error == ""
