from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone

from chainapp import migrations
from chainapp.documents.feeds import queue_due_feeds
from chainapp.documents.receiving import receive
from chainapp.intake.reading import read_url
from chainapp.jobs.running import run_due
from chainapp.models import Document, Feed, Tombstone
from chainapp.operations.deleting import delete_document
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


def minutes_to_next(feed):
    return round((feed.next_poll - feed.polled).total_seconds() / 60)


def test_a_failing_feed_is_tried_ever_less_often_until_it_works(wire):
    wire.answers[:0] = [reply(status=500)] * 3 + [reply(status=429, Retry_After=3 * 86_400)]
    assert [minutes_to_next(tick()) for _ in range(5)] == [30, 60, 120, 3 * 1440, 15]


def test_a_feed_that_is_gone_is_paused(wire):
    wire.answers = [reply(status=410)]
    assert tick().paused


@pytest.mark.parametrize(("statuses", "path"), [([301], "/new"), ([308, 301], "/new"), ([302], ""), ([302, 301], "")])
def test_only_a_permanent_redirect_changes_the_address(wire, statuses, path):
    wire.answers[:0] = [reply(status=status, Location="/new") for status in statuses]
    assert tick().url == wire.url + path


def test_following_a_feed_again_does_not_bring_back_what_was_deleted(wire):
    tick().delete()
    delete_document(Document.objects.get().pk)
    Feed.objects.create(url=wire.url)
    assert (tick().error, Document.objects.count()) == ("", 0)


def test_a_feeds_key_is_in_nothing_that_a_viewer_sees(wire, viewer):
    linked = FIRE | {"link": "/fire?key=s3cret&amp;page=2"}
    wire.answers = [reply(feed(RIOT, linked, {"title": " "}).replace("<title>Wire</title>", ""))]
    Feed.objects.update(url=f"{wire.url}/paid.xml?key=s3cret")
    assert "could not be read" in tick().error
    wire.answers = [reply(feed({"title": "Flood in Gao"}).replace("<title>Wire</title>", ""))]
    receive(Feed.objects.get().url, read_url(Feed.objects.get().url))
    shown = Document.objects.order_by("pk").values_list("name", "source", "url")
    link = f"{wire.url}/fire?page=2"
    assert list(shown) == [
        ("127.0.0.1:1", "127.0.0.1", ""),
        (link, "127.0.0.1", link),
        ("127.0.0.1:1", "127.0.0.1", ""),
    ]
    assert "s3cret" not in viewer.get(reverse("sources")).text


def intake_migration():
    [name] = [name for _, name, _ in iter_modules(migrations.__path__) if name.endswith("_intake")]
    return import_module(f"chainapp.migrations.{name}")


def test_upgrading_takes_keys_out_of_stored_rows():
    url, migration = "https://news.example/paid.xml?key=s3cret", intake_migration()
    Feed.objects.create(
        url=url, error=f"1 of its items could not be read. {url}:3: It has no text.", seen=["a", "gone"]
    )
    link = "https://news.example/7"
    Document.objects.create(fingerprint="a", name=f"{url}:1", source="paid.xml?key=s3cret")
    Document.objects.create(fingerprint="b", name=f"{link}?key=s3cret", url=f"{link}?key=s3cret", source=url)
    migration.hide_keys(apps, None)
    migration.bury_deleted_items(apps, None)
    shown = Document.objects.order_by("pk").values_list("name", "source", "url")
    assert list(shown) == [("news.example:1", "paid.xml", ""), (link, "news.example", link)]
    assert Feed.objects.get().error.endswith("read. news.example:3: It has no text.")
    assert Tombstone.objects.get().fingerprint == "gone"
