"""When a feed item is edited, the new version takes the place of the old."""

from collections.abc import Sequence

from chainapp.models import Document, EventRecord

_MIN_SIMILARITY = 70  # out of 100
_COMPARED_LENGTH = 2000  # characters


def replace_earlier_versions(documents: Sequence[Document]) -> None:
    """Mark the older versions of these documents as replaced. Call it in the transaction that stores them."""
    current = Document.objects.filter(story__in={document.story for document in documents}, replaced_by=None)
    latest: dict[str, Document] = {}
    for document in current.select_for_update().order_by("pk"):
        earlier = latest.get(document.story)
        if earlier and document in documents and _is_edit(earlier, document):
            _replace(earlier, document)
        latest[document.story] = document


def _is_edit(old: Document, new: Document) -> bool:
    """Whether the new item is an edit of the old, by its time or by token-set similarity.

    Some feeds give each day's news the same link or GUID, and yesterday's events must not vanish for that.
    """
    from rapidfuzz import fuzz, utils

    if old.url and old.published and old.published == new.published:
        return True
    texts = [(document.untranslated_text or document.text)[:_COMPARED_LENGTH] for document in (old, new)]
    return fuzz.token_set_ratio(*texts, processor=utils.default_process) >= _MIN_SIMILARITY


def _replace(old: Document, new: Document) -> None:
    """Retire the old version, and delete its untouched events, which would count twice. Its extraction stays."""
    old.events.filter(status=EventRecord.Status.UNREVIEWED, revision=0).exclude(extraction=None).delete()
    old.replaced_by = new
    if old.review == Document.Review.WAITING and not old.events.filter(status=EventRecord.Status.UNREVIEWED).exists():
        old.review = Document.Review.NOT_NEEDED
    old.save(update_fields=["replaced_by", "review"])
