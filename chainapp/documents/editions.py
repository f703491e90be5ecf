"""When a feed item is edited, the new version takes the place of the old."""

from collections.abc import Sequence

from chainapp.models import Document, EventRecord

_ALIKE = 70  # out of 100
_COMPARED = 2000  # characters


def replace_earlier_versions(documents: Sequence[Document]) -> None:
    """Call it in the transaction that stores these documents."""
    current = Document.objects.filter(story__in={document.story for document in documents}, replaced_by=None)
    latest: dict[str, Document] = {}
    for document in current.select_for_update().order_by("pk"):
        earlier = latest.get(document.story)
        if earlier and document in documents and _is_edit(earlier, document):
            _replace(earlier, document)
        latest[document.story] = document


def _is_edit(old: Document, new: Document) -> bool:
    """Some feeds give each day's news the same link or GUID, and yesterday's events must not vanish for that."""
    from rapidfuzz import fuzz, utils

    if old.url and old.published and old.published == new.published:
        return True
    texts = [(document.untranslated_text or document.text)[:_COMPARED] for document in (old, new)]
    return fuzz.token_set_ratio(*texts, processor=utils.default_process) >= _ALIKE


def _replace(old: Document, new: Document) -> None:
    """The machine's untouched events would be counted twice, so they go. Its extraction stays on record."""
    old.events.filter(status=EventRecord.Status.UNREVIEWED, revision=0).exclude(extraction=None).delete()
    old.replaced_by = new
    if old.review == Document.Review.WAITING and not old.events.filter(status=EventRecord.Status.UNREVIEWED).exists():
        old.review = Document.Review.NOT_NEEDED
    old.save(update_fields=["replaced_by", "review"])
