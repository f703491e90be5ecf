"""Picking one of two readings of a document."""

from collections import defaultdict
from uuid import UUID

from chainapp.errors import UserError
from chainapp.events import Event, Span
from chainapp.events.comparison import compatible_dates, compatible_places
from chainapp.events.pairing import best_pairing
from chainapp.events.similarity import similarity, type_similarity
from chainapp.events.taxonomy import Taxonomy
from chainapp.models import Document, EventRecord, Extraction, Trace, User
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.tracing import ConflictError, Draft, Status, events_of, perform


def prefer(user: User, document: Document, better: Extraction, key: UUID | None = None) -> Trace:
    """Pick one of a run's two readings. If it is the other one, it replaces the events that no one has worked on."""
    worse = Extraction.objects.filter(run=better.run_id, run__document=document).exclude(pk=better.pk).first()
    if worse is None:
        raise UserError("That is not one of two readings of this document.")

    def change(draft: Draft) -> None:
        if has_preference(document):
            raise ConflictError("One of the readings has been picked already. Nothing was changed.")
        if not better.shown:
            _replace_untouched(draft, better)

    return perform(user, document.pk, Trace.Action.PREFER, change, key, better=better.pk, worse=worse.pk)


def has_preference(document: Document) -> bool:
    return document.traces.filter(action=Trace.Action.PREFER, undone_by=None).exists()


def _replace_untouched(draft: Draft, reading: Extraction) -> None:
    """Take the reading's events, but not its version of one that has been worked on, which would be there twice."""
    versions = defaultdict(list, {record.pk: [record.value] for record in draft.records})
    worked_on = {record.pk for record in draft.records if record.status != Status.UNREVIEWED}
    for trace in draft.document.traces.filter(undone_by=None, undoes=None):
        worked_on |= events_of(trace)
        for change in trace.changes:
            if change["before"]:
                versions[change["event"]].append(Event.from_json(change["before"]["data"]))

    ids, events, types = list(versions), reading.events, current_knowledge().types
    pairs = best_pairing(events, ids, lambda event, pk: max(_likeness(event, one, types) for one in versions[pk]))
    present = {pair.left for pair in pairs if ids[pair.right] in worked_on}
    draft.records = [record for record in draft.records if record.pk in worked_on] + [
        EventRecord.of(event, document=draft.document, extraction=reading)
        for index, event in enumerate(events)
        if index not in present
    ]


def _likeness(one: Event, other: Event, types: Taxonomy) -> float:
    """The number of signs that two readings mean one occurrence, with σ to break ties. 0 if there is no sign."""
    dates_fit = not (one.date and other.date) or compatible_dates(one.date, other.date)
    places_fit = not (one.place and other.place) or compatible_places(one.place, other.place)
    signs = [
        dates_fit and places_fit and bool(type_similarity(one.type, other.type, types)),
        *(getattr(one, toll) == getattr(other, toll) for toll in ("killed", "wounded") if getattr(one, toll)),
        *(_overlap(getattr(one, span), getattr(other, span)) for span in ("type_span", "killed_span", "wounded_span")),
    ]
    return sum(signs) + similarity(one, other, types) if any(signs) else 0


def _overlap(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one.start < other.end and other.start < one.end)
