"""Link prediction: the likely group behind an unclaimed incident, and an analyst's acceptance of it."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet

from chainapp import review
from chainapp.ask import event_graph
from chainapp.ask.archive import registered_names
from chainapp.ask.event_graph import Canonical, Edge, EventGraph, GroupPrediction
from chainapp.ask.reply import Hop, PredictedLink, event_answer
from chainapp.ask.weights import WALKER, live_weights
from chainapp.events import Participant
from chainapp.models import EventRecord, Mention, Trace, User
from chainapp.nlp.places.countries import country_name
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
    return [_link(one, records) for rank, one in enumerate(predictions) if one.share >= MIN_SHARE or not rank]


def _link(prediction: GroupPrediction, records: list[EventRecord]) -> PredictedLink:
    """A suggestion for the first of the records, which says how little or how much there is for it."""
    record, country = records[0], country_name(records[0].country)
    named = f"{prediction.incidents:,} of {prediction.among:,}"
    grounds = f"Of the incidents in {country} that name a group, {named} name this one. "
    if prediction.shared:
        grounds += f"Some of those have this event's {' or '.join(prediction.shared)}."
    else:
        grounds += "Nothing but the country links it to this event."
    path = [_hop(records, step) for step in prediction.path]
    if not path or prediction.path[0].relation in event_graph.BROAD:
        path = [Hop("country", country), Hop("active there", prediction.group)]
    share = min(round(prediction.share, 2), 0.99)
    return PredictedLink(prediction.group, record.pk, record.revision, share, grounds, [event_hop("", record), *path])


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
