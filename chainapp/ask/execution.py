"""Running a query on the desk's events."""

from collections.abc import Collection

from django.db.models import Q

from chainapp.ask import listing
from chainapp.ask.aggregates import Aggregation
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.fields import FIELDS
from chainapp.ask.link_prediction import suggestions_for
from chainapp.ask.paraphrase import paraphrase
from chainapp.ask.query import Condition, QueryError, TableQuery, ends_of
from chainapp.ask.question import Question
from chainapp.ask.reply import Reply, name_answer
from chainapp.ask.selection import Selection, filtered, select
from chainapp.ask.validation import validate
from chainapp.search.field_filters import PREFIX
from chainapp.search.filters import EventFilter

_GROUPS = ("perpetrator", "organization", "claimant")
# The parameter of the events page for each field that it has.
_PARAMETERS = {"type": "type", "country": "country", "place": "place", "status": "status", "words": "q"}
_PARAMETERS |= dict.fromkeys(("perpetrator", "organization", "target", "victim", "weapon", "participant"), "actor")


def execute(
    query: TableQuery, question: Question, archive: DocumentArchive, without: Collection[int] = ()
) -> tuple[Reply, Selection]:
    """The reply, and the incidents that it is about. `question` only helps to pick quotations. Raises QueryError."""
    validate(query)
    selection = select(query, archive, EventFilter().events().exclude(pk__in=without) if without else None)
    if query.measure == "events":
        reply = listing.list_events(query, selection, question, archive)
    elif query.measure == "values":
        reply = _with_leads(listing.list_values(query, selection, question, archive), query, selection)
    else:
        reply = Aggregation(query, selection, question, archive).reply()
    if (loose := query.values_of("participant")) and query.measure in ("count", "exists") and not _has(query, loose):
        raise QueryError(f"No such event has “{loose[0]}” in a name, but its reports may say more.")
    if unknown := _unknown(query):
        if query.measure == "exists" and not selection.events.exists():
            raise QueryError(unknown)
        reply.note = f"{reply.note} {unknown}".strip()
    reply.query, reply.query_words, reply.filter = query, paraphrase(query), _page_filter(query, selection)
    return reply, selection


def _has(query: TableQuery, names: tuple[str, ...]) -> bool:
    """Whether the words name a participant in some event of the query's type, and so can be taken for one."""
    conditions = [Condition("participant", names), *(one for one in query.filters if one.field == "type")]
    return filtered(EventFilter().events(), conditions).exists()


def _with_leads(reply: Reply, query: TableQuery, selection: Selection) -> Reply:
    """Say why a field has no value, and suggest a group for an event that names none."""
    records = selection.records or []
    if len(records) > 1 and (selection.fits or query.limit == 1 or FIELDS[query.field].kind == "number"):
        reply.note = f"{len(records):,} events fit. {reply.note}".strip()
    if records and not reply.answers:
        named = [name_answer(one) for one in FIELDS["perpetrator"].read(records[0])] * (query.field in _GROUPS)  # type: ignore[misc]
        reply.note = "The event is on record, but that part of it is not." + f" It names {', '.join(named)}." * bool(
            named
        )
    is_one = len(records) == 1 or bool(records and selection.fits)
    if query.field in _GROUPS and is_one and not any(one.counted_value.named("organization") for one in records):
        reply.suggestions = suggestions_for(max(records, key=lambda one: selection.fits.get(one.pk, 1)))
    return reply


def _unknown(query: TableQuery) -> str:
    """A note of the events that were left out only because a value is unknown, where that may surprise."""
    for condition in query.filters:
        field = FIELDS[condition.field]
        is_bound = field.kind == "number" and (
            query.measure == "exists" or any(ends_of(v)[1] for v in condition.values)
        )
        if field.known and field.kind != "names" and condition.values and (condition.negated or is_bound):
            others = filtered(EventFilter().events(), [one for one in query.filters if one != condition])
            is_toll = is_bound and not field.own
            stated = Q(**{f"{column}__isnull": False for column in field.columns}) if is_toll else field.known
            if count := others.exclude(stated).count():
                noun = f"number {field.label}" if is_toll else field.label
                events = "event, which is" if count == 1 else "events, which are"
                return f"The {noun} is unknown in {count:,} {events} left out."
    return ""


def _page_filter(query: TableQuery, selection: Selection) -> dict[str, str] | None:
    """The events page's filter for just these events, if it has one."""
    parameters: dict[str, str] = {}
    for condition in query.filters:
        found = _parameters(condition)
        if not found or not found.keys().isdisjoint(parameters):
            return None
        parameters |= found
    wanted = EventFilter.from_params(parameters)
    # Its actor is a whole name in any role, which may be more events or fewer.
    is_same = "actor" not in parameters or wanted.events().count() == selection.events.count()
    return wanted.params() if is_same and (query.is_table or not query.limit) else None


def _parameters(condition: Condition) -> dict[str, str]:
    if condition.negated or len(condition.values) != 1:
        return {}
    (value,) = condition.values
    if condition.field == "date":
        return {name: end for name, end in zip(("since", "until"), ends_of(value), strict=True) if end}
    if (own := FIELDS[condition.field].own) and own.kind not in ("names", "actor"):
        return {PREFIX + own.name: value}
    name = _PARAMETERS.get(condition.field)
    return {name: f'"{value}"' if name == "q" else value} if name else {}
