"""Telling a republished copy of a report from another report that is written to the same pattern."""

from chainapp.events.comparison import days_apart
from chainapp.incidents.fields import TOLLS, agree
from chainapp.incidents.report_text import ReportText

COPY_THRESHOLD = 0.6  # of the shorter text's pairs of words
_MIN_BIGRAMS = 5  # a few words can be written twice by chance
_RECURRING_BIGRAMS = 20  # a notice that is shorter may be put out afresh on another day
_DAYS_OF_REPRINTS = 2


def shares_story(bigrams: frozenset[int], other: frozenset[int]) -> bool:
    """Whether two texts, given by their hashed bigrams, are near copies."""
    return len(bigrams & other) >= (COPY_THRESHOLD * min(len(bigrams), len(other)) or 1)


def is_copy(one: ReportText, other: ReportText) -> bool:
    """Whether they are the same event of one story: it is told in the same sentence, and no value differs."""
    ours, theirs = one.event, other.event
    if ours.type != theirs.type or any(getattr(ours, name) != getattr(theirs, name) for name in TOLLS):
        return False
    extracted = (field.name for field in one.codebook.own_fields if field.kind in ("number", "choice"))
    if any(len({ours.fields.get(name), theirs.fields.get(name)} - {None}) == 2 for name in extracted):
        return False
    if ours.place and theirs.place and not agree(ours, theirs, "place"):
        return False
    least = _MIN_BIGRAMS
    if ours.date and theirs.date:
        if days_apart(ours.date, theirs.date):
            return False
        if abs((ours.date.end - theirs.date.end).days) > _DAYS_OF_REPRINTS:
            least = _RECURRING_BIGRAMS
    bigrams = one.body_bigrams, other.body_bigrams
    if min(map(len, bigrams)) < least or not shares_story(*bigrams):
        return False
    return one.sentence_stems <= other.sentence_stems or other.sentence_stems <= one.sentence_stems
