"""Storing new documents and queueing them."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress

from django.db import connection, transaction

from chainapp.documents import editions
from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.events.document import PLAIN_TEXT
from chainapp.intake.addresses import host_of
from chainapp.intake.articles import article_of
from chainapp.intake.batching import batches
from chainapp.intake.feed_items import FeedItem
from chainapp.intake.media import HTML
from chainapp.intake.text import one_line, storable
from chainapp.jobs.queue import enqueue
from chainapp.models import Document, FeedEntry, Original


def fingerprint(submission: Submission) -> str:
    """A hash of the words and the publication day, to find duplicates. On another day, "yesterday" is another event."""
    content, published, kind = submission.content, submission.published, submission.media_type
    # A page that is fetched twice differs in its adverts and tokens, and a text file in how it was saved.
    if isinstance(content, bytes) and (kind.startswith(PLAIN_TEXT) or (kind.startswith(HTML) and submission.url)):
        with suppress(UserError):
            article = article_of(submission)
            content, published = article.text, published or article.published
    body = one_line(content).encode() if isinstance(content, str) else content
    return hashlib.sha256(published[:10].encode() + body).hexdigest()


def store(submissions: Iterable[Submission], source: str) -> list[tuple[Document, bool]]:
    """For each submission its document, and whether that is new. New ones are queued."""
    return list(store_lazily(submissions, source))


def store_lazily(submissions: Iterable[Submission], source: str) -> Iterator[tuple[Document, bool]]:
    """Like `store`, for more than fits in memory. Each batch is a transaction of its own."""
    for batch in batches(submissions):
        yield from _store_batch(batch, [fingerprint(submission) for submission in batch], source)


@transaction.atomic
def _store_batch(batch: list[Submission], keys: list[str], source: str) -> list[tuple[Document, bool]]:
    if len(batch) > 1 and connection.vendor == "postgresql":
        # Batches take turns: two that hold the same documents in different orders would deadlock.
        connection.cursor().execute("SELECT pg_advisory_xact_lock(hashtext('chainapp store'))")
    edited = editions.edited_documents(one for one in batch if isinstance(one, FeedItem))
    for index, item in enumerate(batch):
        if isinstance(item, FeedItem) and item.story in edited and not item.is_dated:  # an edit moves no event
            batch[index] = item.but(published=edited[item.story].published)
            keys[index] = fingerprint(batch[index])
    known = Document.objects.in_bulk(keys, field_name="fingerprint")
    fresh: dict[str, Submission] = {}
    for key, submission in zip(keys, batch, strict=True):
        if key in known and _is_changed_back(submission, known[key], edited):
            editions.release_fingerprint(known.pop(key))
        if key not in known:
            fresh.setdefault(key, submission)
    new = _create(fresh, source)
    for key, item in fresh.items():
        if isinstance(item, FeedItem) and item.story in edited:
            editions.link_versions(edited[item.story], new[key], item)
    documents = known | new
    return [(documents[key], new.pop(key, None) is not None) for key in keys]


def _is_changed_back(item: Submission, known: Document, edited: dict[str, Document]) -> bool:
    if not (isinstance(item, FeedItem) and known.replaced_by_id and item.story in edited):
        return False
    return editions.supersedes(item, edited[item.story])


def _create(fresh: dict[str, Submission], source: str) -> dict[str, Document]:
    """Store and queue documents. Another process may be storing the same ones, so all of it can be done twice."""
    Document.objects.bulk_create((_document(*pair, source) for pair in fresh.items()), ignore_conflicts=True)
    new = Document.objects.in_bulk(fresh, field_name="fingerprint")
    files = ((new[key], each.content) for key, each in fresh.items() if isinstance(each.content, bytes))
    Original.objects.bulk_create((Original(document=row, content=data) for row, data in files), ignore_conflicts=True)
    entries = [_entry(new[key], item) for key, item in fresh.items() if isinstance(item, FeedItem)]
    FeedEntry.objects.bulk_create(entries, ignore_conflicts=True)
    awaited = {entry.pk for entry in entries if entry.link}
    enqueue("fetch_article", awaited)
    enqueue("process", {document.pk for document in new.values()} - awaited)
    return new


def _document(key: str, submission: Submission, source: str) -> Document:
    outlet = submission.outlet if isinstance(submission, FeedItem) else ""
    return Document(
        fingerprint=key,
        name=submission.id,
        source=storable(outlet or host_of(submission.url) or _public_name(source))[:200],
        title=submission.title,
        url=submission.url,
        published=submission.published,
        media_type=submission.media_type,
        story=submission.story,
        text=submission.content if isinstance(submission.content, str) else "",
    )


def _public_name(source: str) -> str:
    """Of an address, only the host: the rest may hold a subscriber's key."""
    return ("://" in source and host_of(source)) or source


def _entry(document: Document, item: FeedItem) -> FeedEntry:
    link = item.link if item.is_polled else ""
    return FeedEntry(document=document, teaser=str(item.content), edited=item.edited, link=link)
