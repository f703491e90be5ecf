"""Following feeds."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from chainapp.documents.storing import fingerprint, store
from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake.limits import MARKUP_BYTES
from chainapp.intake.text import storable
from chainapp.jobs.queue import enqueue
from chainapp.models import Feed

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@transaction.atomic
def poll_soon(feed: Feed) -> None:
    Feed.objects.filter(pk=feed.pk).update(next_poll=timezone.now() + timedelta(minutes=feed.minutes))
    enqueue("poll_feed", [feed.pk])


def queue_due_feeds(keys: Sequence[str]) -> None:
    for feed in Feed.objects.filter(paused=False, next_poll__lte=timezone.now()):
        poll_soon(feed)


def poll(keys: Sequence[str]) -> None:
    for feed in Feed.objects.filter(pk__in=keys):
        try:
            _poll(feed)
        except UserError as error:
            failed(str(feed.pk), str(error))


def failed(key: str, cause: str) -> None:
    Feed.objects.filter(pk=key).update(polled=timezone.now(), error=storable(cause))


def _poll(feed: Feed) -> None:
    from chainapp.intake.feeds import read_feed
    from chainapp.intake.web import fetch

    row = Feed.objects.filter(pk=feed.pk)
    reply = fetch(feed.url, feed.validators, MARKUP_BYTES)
    if reply.status == 304:
        row.update(polled=timezone.now(), error="")
        return
    title, items = read_feed(feed.url, reply.body, reply.content_type, reply.url)
    readable = {fingerprint(item): item for item in items if isinstance(item, Submission)}
    problems = [str(item) for item in items if not isinstance(item, Submission)]
    seen = set(feed.seen)
    stored = store((item for key, item in readable.items() if key not in seen), title or feed.name)
    row.update(
        title=title[:200],
        polled=timezone.now(),
        error=f"{len(problems):,} of its items could not be read. {problems[0]}" if problems else "",
        added=F("added") + sum(is_new for _, is_new in stored),
        validators={
            request_header: storable(reply.headers[reply_header])
            for reply_header, request_header in _VALIDATORS.items()
            if reply_header in reply.headers
        },
        seen=list(readable),
    )
