"""Following feeds."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from chainapp.documents.editions import feed_wording
from chainapp.documents.storing import fingerprint, store
from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake.addresses import host_of, without_key
from chainapp.intake.feed_items import FeedItem
from chainapp.intake.limits import MARKUP_BYTES, check_count
from chainapp.intake.text import storable
from chainapp.jobs.queue import enqueue
from chainapp.models import Document, Feed, Tombstone
from chainapp.models.feeds import LONGEST_ADDRESS

if TYPE_CHECKING:
    from chainapp.intake.web import HttpResponse

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_LONGEST_BACK_OFF = timedelta(days=1)
_GONE = 410


class ImportedList(NamedTuple):
    new: int
    known: int
    refusals: list[str]


@transaction.atomic
def poll_soon(feed: Feed) -> None:
    Feed.objects.filter(pk=feed.pk).update(next_poll=timezone.now() + timedelta(minutes=feed.minutes))
    enqueue("poll_feed", [feed.pk])


def start_afresh(feed: Feed) -> None:
    """After an edit, forget how the last polls went, and check the feed now unless it is paused."""
    Feed.objects.filter(pk=feed.pk).update(validators={}, failures=0, error="", next_poll=timezone.now())
    if not feed.paused:
        poll_soon(feed)


@transaction.atomic
def follow_listed(opml: bytes) -> ImportedList:
    from chainapp.intake.opml import listed_feeds
    from chainapp.intake.web import web_address

    were_new, refusals = [], []
    for url, title in listed_feeds(opml).items():
        try:
            web_address(url)
            check_count(len(url), LONGEST_ADDRESS, "characters in its address")
        except UserError as error:
            refusals.append(f"{(title or url)[:100]}: {error}")
            continue
        feed, is_new = Feed.objects.get_or_create(url=url, defaults={"title": "" if "://" in title else title[:200]})
        if is_new:
            poll_soon(feed)
        were_new.append(is_new)
    return ImportedList(were_new.count(True), were_new.count(False), refusals)


def queue_due_feeds(keys: Sequence[str]) -> None:
    for feed in Feed.objects.filter(paused=False, next_poll__lte=timezone.now()):
        poll_soon(feed)


def poll(keys: Sequence[str]) -> None:
    from chainapp.intake.web import HttpStatusError, fetch

    for feed in Feed.objects.filter(pk__in=keys):
        try:
            _take_in(feed, fetch(feed.url, feed.validators, MARKUP_BYTES))
        except HttpStatusError as error:
            if error.status == _GONE:
                _update(feed, paused=True, error="Its publisher says that it is gone for good, so it has been paused.")
            else:
                _back_off(feed, str(error), error.retry_after)
        except UserError as error:
            _back_off(feed, str(error))


def failed(key: str, cause: str) -> None:
    for feed in Feed.objects.filter(pk=key):
        _back_off(feed, cause)


def keep_out(document: Document) -> None:
    """See that no feed brings back a document that is being deleted."""
    keys = [document.fingerprint, *([_undated_fingerprint(feed_wording(document))] if document.story else [])]
    Tombstone.objects.bulk_create([Tombstone(fingerprint=key) for key in keys], ignore_conflicts=True)


def _update(feed: Feed, **values: object) -> None:
    """Record a poll, unless the feed's address was changed while it ran."""
    Feed.objects.filter(pk=feed.pk, url=feed.url).update(polled=timezone.now(), **values)


def _back_off(feed: Feed, cause: str, asked: timedelta = timedelta()) -> None:
    """Double the wait with each failure in a row, or wait as long as the server asked."""
    wait = min(timedelta(minutes=feed.minutes) * 2 ** min(feed.failures + 1, 10), _LONGEST_BACK_OFF)
    error = storable(without_key(cause, feed.url))
    _update(feed, error=error, failures=feed.failures + 1, next_poll=timezone.now() + max(wait, asked))


def _take_in(feed: Feed, reply: "HttpResponse") -> None:
    values = {"error": ""} if reply.status == 304 else _store_items(feed, reply)
    is_free = len(reply.url) <= LONGEST_ADDRESS and not Feed.objects.filter(url=reply.url).exists()
    _update(feed, failures=0, url=reply.url if reply.has_moved and is_free else feed.url, **values)


def _store_items(feed: Feed, reply: "HttpResponse") -> dict[str, object]:
    """Store what is new, and return what the feed's row should now say."""
    from chainapp.intake.feeds import read_feed

    title, items = read_feed(host_of(feed.url), reply.body, reply.content_type, reply.url)
    readable = {fingerprint(item): item for item in items if isinstance(item, FeedItem)}
    problems = [str(item) for item in items if not isinstance(item, FeedItem)]
    seen = set(feed.seen)
    fresh = _not_deleted({key: item for key, item in readable.items() if key not in seen})
    stored = store((_polled(item, feed) for item in fresh), title or feed.name)
    return {
        "title": title[:200] or feed.title,
        "error": f"{len(problems):,} of its items could not be read. {problems[0]}" if problems else "",
        "added": F("added") + sum(is_new for _, is_new in stored),
        "validators": {
            request_header: storable(reply.headers[reply_header])
            for reply_header, request_header in _VALIDATORS.items()
            if reply_header in reply.headers
        },
        "seen": list(readable),
    }


def _polled(item: FeedItem, feed: Feed) -> FeedItem:
    # The reader knows only the address that the feed was redirected to, which may have had another key.
    name, url = without_key(item.id, feed.url), without_key(item.url, feed.url)
    return item.but(id=name, url=url, link=item.link if feed.fetches_articles else "", is_polled=True)


def _not_deleted(items: dict[str, FeedItem]) -> list[FeedItem]:
    """An item that is dated by its last edit is known by its words alone, since that date moves."""
    undated = {key: _undated_fingerprint(str(item.content)) for key, item in items.items() if not item.is_dated}
    deleted = Tombstone.objects.in_bulk([*items, *undated.values()])
    return [item for key, item in items.items() if key not in deleted and undated.get(key) not in deleted]


def _undated_fingerprint(text: str) -> str:
    return fingerprint(Submission("", text))
