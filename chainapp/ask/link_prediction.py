"""Link prediction: the likely group behind an unclaimed incident, and an analyst's acceptance of it."""

from collections.abc import Iterable
from functools import partial

from django.db.models import Exists, OuterRef, QuerySet

from chainapp import review
from chainapp.ask import event_graph
from chainapp.ask.archive import registered_names
from chainapp.ask.event_graph import Canonical, Edge, EventGraph
from chainapp.ask.reply import Hop, PredictedLink, event_answer
from chainapp.ask.weights import WALKER, live_weights
from chainapp.events import Participant
from chainapp.models import EventRecord, Mention, Trace, User
from chainapp.registry import actors
from chainapp.search.filters import EventFilter

NEIGHBOURS = 300  # incidents on each side of the date
ENOUGH_REVIEWED = 10  # incidents, to leave the unreviewed ones out
MAX_SUGGESTIONS = 3
MIN_SHARE = 0.15


def claimed(wanted: EventFilter) -> QuerySet[EventRecord]:
    """The filter's incidents that name a group."""
    return wanted.events().filter(Exists(Mention.objects.filter(event=OuterRef("pk"), role="organization")))


def canonical_names(records: Iterable[EventRecord]) -> Canonical:
    return registered_names(one.name for record in records for one in record.counted_value.named("organization"))


def suggestions_for(record: EventRecord) -> list[PredictedLink]:
    """Predict an event's group, by walking over the incidents of the same country that are nearest in time."""
    if not record.country or record.counted_value.named("organization"):
        return []
    reviewed = claimed(EventFilter(country=record.country, status=EventRecord.Status.ACCEPTED))
    others = (
        reviewed
        if reviewed[:ENOUGH_REVIEWED].count() == ENOUGH_REVIEWED
        else claimed(EventFilter(country=record.country))
    )
    others = others.exclude(pk=record.lead or record.pk)
    if day := record.date_end:
        earlier = others.filter(date_end__lte=day).order_by("-date_end", "-pk")[:NEIGHBOURS]
        later = others.filter(date_end__gt=day).order_by("date_end", "pk")[:NEIGHBOURS]
        near = sorted([*earlier, *later], key=lambda other: abs((other.date_end or day) - day))
    else:
        near = list(others.order_by("-pk")[: 2 * NEIGHBOURS])
    records = [record, *near]
    graph = EventGraph([one.counted_value for one in records], canonical_names(near))
    predictions = graph.predictions(live_weights(WALKER, event_graph.untrained), 0)[:MAX_SUGGESTIONS]
    hop = partial(_hop, records)
    return [
        PredictedLink(group, record.pk, record.revision, round(share, 2), [event_hop("", record), *map(hop, path)])
        for group, share, path in predictions
        if share >= MIN_SHARE
    ]


def accept(user: User, record: EventRecord, revision: int, group: str) -> Trace:
    """Enter a predicted group as the event's suspected organization, by an ordinary edit that can be undone."""
    actor, event = actors.find(group), record.value
    suspect = Participant("organization", group, attribution="suspected", actor=actor.name if actor else None)
    changed = event.but(participants=(*event.participants, suspect))
    return review.edit(user, record.document, review.Seen(record.pk, revision), changed)


def event_hop(relation: str, record: EventRecord) -> Hop:
    return Hop(relation, event_answer(record.value), record.document_id, record.pk)


def _hop(records: list[EventRecord], step: Edge) -> Hop:
    if isinstance(step.to, int):
        return event_hop(f"{step.relation} of", records[step.to])
    return Hop(step.relation, step.to)
