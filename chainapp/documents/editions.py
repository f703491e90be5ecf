"""When a feed item is edited, the new version takes the place of the old."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.db.models import Max

from chainapp.events.document import publication_day
from chainapp.intake.feed_items import FeedItem
from chainapp.models import Document, EventRecord, FeedEntry
from chainapp.nlp.dates import find_dates
from chainapp.nlp.language import identify
from chainapp.nlp.places.mentions import find_places
from chainapp.nlp.tokens import analyse

_MIN_SIMILARITY = 70  # out of 100
_COMPARED_LENGTH = 2000  # characters
_LATE_EDIT = timedelta(days=2)


class _Wording(NamedTuple):
    text: str
    published: str


def edited_documents(items: Iterable[FeedItem]) -> dict[str, Document]:
    """The current documents that these items are versions of, by story. They are locked until the transaction ends."""
    by_story = {item.story: item for item in items if item.story}
    if not by_story:
        return {}
    current = Document.objects.filter(story__in=by_story, replaced_by=None)
    latest = Document.objects.filter(pk__in=current.values("story").annotate(last=Max("pk")).values("last"))
    documents = latest.select_for_update().order_by("pk").prefetch_related("entry")
    return {old.story: old for old in documents if _is_edit(old, by_story[old.story])}


def supersedes(item: FeedItem, current: Document) -> bool:
    """Whether an item that was seen before is the latest version again. A saved copy of a feed may be stale."""
    lead = _lead(item, current)
    return lead > 0 or (lead == 0 and item.is_polled)


def release_fingerprint(document: Document) -> None:
    """Let a replaced version's words be stored again, as the newest version."""
    document.fingerprint = hashlib.sha256(f"{document.fingerprint} {document.pk}".encode()).hexdigest()
    document.save(update_fields=["fingerprint"])


def link_versions(current: Document, arrived: Document, item: FeedItem) -> None:
    old, new = (arrived, current) if _lead(item, current) < 0 and not item.is_polled else (current, arrived)
    # Its untouched events would count twice. Its extraction stays.
    old.events.filter(status=EventRecord.Status.UNREVIEWED, revision=0).exclude(extraction=None).delete()
    old.replaced_by = new
    if old.review == Document.Review.WAITING and not old.events.filter(status=EventRecord.Status.UNREVIEWED).exists():
        old.review = Document.Review.NOT_NEEDED
    old.save(update_fields=["replaced_by", "review"])


def earlier_versions(document: Document) -> list[Document]:
    """Those that it replaced, those that they replaced, and so on."""
    found, latest = [], [document]
    while latest := list(Document.objects.filter(replaced_by__in=latest).order_by("pk")):
        found += latest
    return found


def feed_wording(document: Document) -> str:
    """What the feed said, which is not the document's text once its article has been fetched."""
    entry = _entry(document)
    return entry.teaser if entry else document.untranslated_text or document.text


def _entry(document: Document) -> FeedEntry | None:
    return getattr(document, "entry", None)


def _lead(item: FeedItem, document: Document) -> float:
    """How many seconds later than the document the item was edited, or 0 if either does not say."""
    entry = _entry(document)
    written = [datetime.fromisoformat(when) for when in (item.edited, entry.edited if entry else "") if when]
    moments = [moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() for moment in written]
    return moments[0] - moments[1] if len(moments) == 2 else 0


def _is_edit(document: Document, item: FeedItem) -> bool:
    """Whether the item has the document's time, or else much the same words about the same place and day.

    Some feeds give each day's news the same link or GUID, and yesterday's events must not vanish for that.
    """
    from rapidfuzz import fuzz, utils

    if document.url and "T" in document.published and document.published == item.published:
        return True
    old = _Wording(feed_wording(document)[:_COMPARED_LENGTH], document.published)
    new = _Wording(str(item.content)[:_COMPARED_LENGTH], item.published if item.is_dated else document.published)
    is_alike = fuzz.token_set_ratio(old.text, new.text, processor=utils.default_process) >= _MIN_SIMILARITY
    return old == new or (is_alike and not _is_of_another_day(old, new) and not _is_of_another_place(old, new))


def _is_of_another_day(old: _Wording, new: _Wording) -> bool:
    then, now = publication_day(old.published), publication_day(new.published)
    if not then or not now or then == now:
        return False
    days = [
        {found.end for found in find_dates(analyse(text), day, identify(text))}
        for text, day in ((old.text, then), (new.text, now))
    ]
    return days[0].isdisjoint(days[1]) if all(days) else abs(now - then) > _LATE_EDIT


def _is_of_another_place(old: _Wording, new: _Wording) -> bool:
    """Whether each text's main place is missing from the other."""
    before, after = _places(old.text), _places(new.text)
    return bool(before and after) and before[0] not in after and after[0] not in before


def _places(text: str) -> list[str]:
    mentions = find_places(analyse(text), identify(text))
    return [one.place.name for one in sorted(mentions, key=lambda one: (one.role != "site", not one.is_town))]
