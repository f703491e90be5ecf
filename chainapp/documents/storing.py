"""Storing new documents and queueing them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from django.db import connection, transaction

from chainapp.documents.editions import replace_earlier_versions
from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.events.document import PLAIN_TEXT
from chainapp.intake.articles import article_of
from chainapp.intake.batching import batches
from chainapp.intake.media import HTML
from chainapp.intake.text import one_line, storable
from chainapp.jobs.queue import enqueue
from chainapp.models import Document, Original


def fingerprint(submission: Submission) -> str:
    """A hash of the words and the publication day, to find duplicates. On another day, "yesterday" is another event."""
    content, published, kind = submission.content, submission.published, submission.media_type
    # A page that is fetched twice differs in its adverts and tokens, and a text file in how it was saved.
    if isinstance(content, bytes) and (kind.startswith(PLAIN_TEXT) or (kind.startswith(HTML) and submission.url)):
        with suppress(UserError):
            content, _, stated = article_of(submission)
            published = published or stated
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
def _store_batch(batch: Sequence[Submission], keys: Sequence[str], source: str) -> list[tuple[Document, bool]]:
    if len(batch) > 1 and connection.vendor == "postgresql":
        # Batches take turns: two that hold the same documents in different orders would deadlock.
        connection.cursor().execute("SELECT pg_advisory_xact_lock(hashtext('chainapp store'))")
    known = Document.objects.in_bulk(keys, field_name="fingerprint")
    fresh: dict[str, Submission] = {}
    for key, submission in zip(keys, batch, strict=True):
        if key not in known:
            fresh.setdefault(key, submission)
    # Another process may be storing the same document, and all that follows can be done twice.
    Document.objects.bulk_create((_document(*pair, source) for pair in fresh.items()), ignore_conflicts=True)
    new = Document.objects.in_bulk(fresh, field_name="fingerprint")
    files = ((new[key], each.content) for key, each in fresh.items() if isinstance(each.content, bytes))
    Original.objects.bulk_create((Original(document=row, content=data) for row, data in files), ignore_conflicts=True)
    replace_earlier_versions([new[key] for key, submission in fresh.items() if submission.story])
    enqueue("process", [document.pk for document in new.values()])
    documents = known | new
    return [(documents[key], new.pop(key, None) is not None) for key in keys]


def _document(key: str, submission: Submission, source: str) -> Document:
    with suppress(ValueError):
        source = urlsplit(submission.url).hostname or source
    return Document(
        fingerprint=key,
        name=submission.id,
        source=storable(source)[:200],
        title=submission.title,
        url=submission.url,
        published=submission.published,
        media_type=submission.media_type,
        story=submission.story,
        text=submission.content if isinstance(submission.content, str) else "",
    )
