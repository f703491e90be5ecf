"""Fetching the article that a feed item links to. When that fails, the item's own words are read."""

import time
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from chainapp.documents import sites
from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.events.document import PLAIN_TEXT
from chainapp.intake import media
from chainapp.intake.addresses import is_front_page, without_key
from chainapp.intake.articles import article_of
from chainapp.intake.text import Article, storable
from chainapp.intake.web import HttpStatusError, fetch
from chainapp.jobs.queue import enqueue
from chainapp.models import Document, FeedEntry, Original
from chainapp.nlp.sections import DatedPart, stamped, stamps_in

_ARTICLE_TYPES = (media.HTML, media.PDF, media.DOCX, PLAIN_TEXT)
_PATIENCE = 900  # seconds for which an item may wait for its site
_LONGEST_SLEEP = 2  # seconds. A longer wait leaves the worker free for other jobs
_REPEATED = 90  # out of 100: the likeness at which a teaser's paragraph is one of the article's


def fetch_articles(keys: Sequence[str]) -> None:
    """A key is a document's id. One that was put off also has "@" and a time, which makes it a job of its own."""
    for entry in _awaited(keys):
        try:
            if _has_turn(entry):
                _store(entry, *_fetched(entry.link))
        except UserError as error:
            _settle(entry, str(error))


def gave_up(key: str, cause: str) -> None:
    for entry in _awaited([key]):
        _settle(entry, cause)


def _awaited(keys: Sequence[str]) -> list[FeedEntry]:
    entries = FeedEntry.objects.filter(pk__in=[key.partition("@")[0] for key in keys]).exclude(link="")
    return list(entries.select_related("document"))


def _has_turn(entry: FeedEntry) -> bool:
    sites.check_allowed(entry.link)
    while wait := sites.take_turn(entry.link):
        if wait + (timezone.now() - entry.document.received).total_seconds() > _PATIENCE and wait > _LONGEST_SLEEP:
            raise UserError("Its site asks for a longer wait between visits than news can bear.")
        if wait > _LONGEST_SLEEP:
            enqueue("fetch_article", [f"{entry.pk}@{time.time():.0f}"], delay=wait)
            return False
        time.sleep(wait)
    return True


def _fetched(link: str) -> tuple[Submission, Article]:
    try:
        reply = fetch(link, check=sites.check_allowed)
    except HttpStatusError as error:
        sites.stay_away(link, error.retry_after)
        raise
    kind = media.media_type_of("", reply.body, reply.content_type)
    if kind not in _ARTICLE_TYPES or is_front_page(reply.url):
        raise UserError("Its link leads to no article.")
    file = Submission(link, reply.body, media.with_charset(kind, reply.content_type), url=reply.url)
    return file, article_of(file)


@transaction.atomic
def _store(entry: FeedEntry, file: Submission, article: Article) -> None:
    queued = Document.objects.filter(pk=entry.pk, status=Document.Status.QUEUED)
    published = entry.document.published or article.published
    # A live blog's first posts are of the page's day, which need not be the feed's.
    written = article.published if any(stamps_in(article.text)) else published
    text = _with_teaser(entry.teaser, stamped([DatedPart(written, article.text)], published))
    if queued.update(text=text, published=published, media_type=file.media_type):
        Original.objects.update_or_create(document_id=entry.pk, defaults={"content": file.content})
    _settle(entry, article.unread, is_fetched=True)


def _with_teaser(teaser: str, article: str) -> str:
    """The article after whatever the feed said and it does not, such as a headline or a summary."""
    from rapidfuzz import fuzz

    def is_repeated(paragraph: str) -> bool:
        words = paragraph.rstrip(" .…[]")[:300]
        return len(words) <= len(article) and fuzz.partial_ratio(words, article[:50_000]) >= _REPEATED

    return "\n\n".join([*(one for one in teaser.split("\n\n") if not is_repeated(one)), article])


@transaction.atomic
def _settle(entry: FeedEntry, cause: str, is_fetched: bool = False) -> None:
    error = cause if is_fetched else f"Only the feed's summary was read, and not its article. {cause}"
    FeedEntry.objects.filter(pk=entry.pk).update(link="", error=storable(without_key(error, entry.link)))
    enqueue("process", [entry.pk])
