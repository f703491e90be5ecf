"""Storing new documents and queueing them."""

import hashlib
from collections.abc import Sequence
from urllib.parse import urlsplit

from django.db import transaction

from chainapp.events import Submission
from chainapp.jobs.queue import enqueue
from chainapp.models import Document, Original


def fingerprint(submission: Submission) -> str:
    content = submission.content
    body = " ".join(content.split()).encode() if isinstance(content, str) else content
    return hashlib.sha256(submission.published[:10].encode() + body).hexdigest()


@transaction.atomic
def store(submissions: Sequence[Submission], source: str) -> list[tuple[Document, bool]]:
    """For each submission its document, and whether that is new. New ones are queued."""
    stored = [_store(submission, source) for submission in submissions]
    enqueue("process", [document.pk for document, is_new in stored if is_new])
    return stored


def _store(submission: Submission, source: str) -> tuple[Document, bool]:
    content = submission.content
    document, is_new = Document.objects.get_or_create(
        fingerprint=fingerprint(submission),
        defaults={
            "name": submission.id,
            "source": (urlsplit(submission.url).hostname or source)[:200],
            "title": submission.title,
            "url": submission.url,
            "published": submission.published,
            "media_type": submission.media_type,
            "text": content if isinstance(content, str) else "",
        },
    )
    if is_new and isinstance(content, bytes):
        Original.objects.create(document=document, content=content)
    return document, is_new
