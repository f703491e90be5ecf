"""The filter that the list, the map, the timeline, exports and the API all share."""

import calendar
import datetime
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from urllib.parse import urlencode

from django.db.models import Max, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.datastructures import MultiValueDict

from chainapp.errors import UserError
from chainapp.events import ROLES
from chainapp.models import Document, EventRecord, Mention
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.field_filters import PREFIX, FieldCondition, alias_keys, items_in
from chainapp.search.full_text import ids_of
from chainapp.search.links import DocumentLink, Link
from chainapp.search.marks import behind
from chainapp.search.places import country_codes, place_mentions
from chainapp.search.query import parse

LONGEST_VALUE = 500
EVERY_STATUS = "all"
BY_END = "end"
_COUNTED = Q(lead=None)
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")

MEANINGS = {
    "q": 'Words in the document: "a phrase", this OR that, -without, kidnap*',
    "type": "A type of event, with those below it",
    "since": "Some day of the event's date is in or after this year, month or day",
    "until": "Some day of the event's date is in or before this year, month or day",
    "country": "Countries' names or codes, between commas",
    "place": "The event's place, or one that it lies within. Areas and a country may follow, as in Gao, Mali",
    "actor": "A participant in any role, or a name in one of the desk's own fields, under any alias in the register",
    "source": "The outlet, feed or file that the document came from",
    "status": f"One of {', '.join(EventRecord.Status.values)} or {EVERY_STATUS}. By default, all but rejected",
    "dates": f"With {BY_END}, since and until test only the last day of the event's date, as the timeline's bars do",
    "mark": "What the map draws the event as: point,S,W,N,E or area,S,W,N,E in degrees, or country",
}


class FilterError(UserError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def counted_events() -> QuerySet[EventRecord]:
    """The rows that each stand for one incident."""
    return EventRecord.objects.filter(_COUNTED)


@dataclass(frozen=True)
class EventFilter:
    """Conditions on events. An empty field puts none, but rejected events are left out unless `status` asks."""

    q: str = ""
    type: str = ""
    since: datetime.date | None = None
    until: datetime.date | None = None
    country: str = ""  # ISO 3166 alpha-2 codes, between commas
    place: str = ""
    actor: str = ""
    source: str = ""
    status: str = ""
    dates: str = ""
    mark: str = ""
    fields: tuple[FieldCondition, ...] = ()

    @classmethod
    def from_params(cls, params: Mapping[str, Any]) -> Self:
        """Reads a URL's parameters or a command's options. Raises FilterError."""
        values: dict[str, Any] = {}
        for name in MEANINGS:
            try:
                if given := typed_values(params, name):
                    values[name] = _read(name, given)
            except ValueError as error:
                raise FilterError(name, str(error)) from None
        found = cls(**values, fields=_field_conditions(params))
        if found.since and found.until and found.since > found.until:
            raise FilterError("until", f"The dates end on {found.until}, before they start on {found.since}.")
        return found

    def params(self) -> dict[str, str]:
        fixed = {name: str(value) for name in MEANINGS if (value := getattr(self, name))}
        return fixed | {condition.parameter: str(condition) for condition in self.fields}

    def query_string(self) -> str:
        return urlencode(self.params())

    def events(self) -> QuerySet[EventRecord]:
        """The matching events, one for each incident. Words, sources and names find it through any of its reports."""
        return EventRecord.objects.filter(self.own_columns(), *self.linked())

    def reports(self) -> QuerySet[EventRecord]:
        """Every report, whether or not it is the one that is counted."""
        unwanted = [~Q(self._unwanted.on_reports())] if self._unwanted else []
        return EventRecord.objects.filter(self._values(), *(link.on_reports() for link in self.links), *unwanted)

    def documents(self) -> QuerySet[Document]:
        """The documents that `q` and `source` select, whether or not they have events."""
        documents = Document.objects.filter(source=self.source) if self.source else Document.objects.all()
        if self._unwanted:
            return documents.exclude(self._unwanted.holds("id"))
        return documents.filter(self.words.holds("id")) if self.words else documents

    def own_columns(self) -> Q:
        """The conditions of `events` that an event's own row answers."""
        return self._values() & _COUNTED

    def linked(self, part: list[int] | None = None) -> list[Any]:
        """The other conditions of `events`. With a `part` of the first link's ids, only the events of those."""
        conditions: list[Any] = [] if part is None else [self.links[0].part(part)]
        conditions += [link.on_incidents() for link in self.links[len(conditions) :]]
        return [*conditions, ~Q(self._unwanted.on_incidents())] if self._unwanted else conditions

    @cached_property
    def links(self) -> list[Link]:
        """The conditions that other tables answer, narrowest first. They cache, so a filter lasts for one request."""
        links: list[Link] = []
        if self.place:
            links.append(Link.of(place_mentions(self.place).values("event")))
        if self.actor:
            links.append(Link.of(_naming(self.actor)))
        if self.words:
            links.append(self.words)
        if self.source:
            links.append(DocumentLink.of(Document.objects.filter(source=self.source).values("pk")))
        return links

    @cached_property
    def words(self) -> DocumentLink | None:
        """The documents that `q` keeps, unless it only drops some."""
        query = parse(self.q)
        return DocumentLink(RawSQL(*ids_of(query.wanted, query.unwanted))) if self.q and not self._unwanted else None

    @cached_property
    def _unwanted(self) -> DocumentLink | None:
        query = parse(self.q)
        return DocumentLink(RawSQL(*ids_of([query.unwanted]))) if query.unwanted and not query.wanted else None

    def _values(self) -> Q:
        """The conditions on an event's values. SQLite tests them in order, so those that most events pass come last."""
        found = Q()
        if self.type:
            found &= Q(type__in=sorted(current_knowledge().types.family(self.type)))
        if self.since:
            found &= Q(date_end__gte=self.since)
        if self.until:
            found &= Q(date_end__lte=self.until) if self.dates == BY_END else _begun_by(self.until)
        if self.mark:
            found &= behind(self.mark)
        for condition in self.fields:
            found &= condition.holds(current_knowledge().codebook)
        if self.country:
            found &= Q(country__in=self.country.split(","))
        if self.status != EVERY_STATUS:
            found &= EventRecord.having(self.status) if self.status else ~Q(status=EventRecord.Status.REJECTED)
        return found


def typed_values(params: Mapping[str, Any], name: str) -> list[str]:
    """What is given for a field, which a URL or a command may repeat."""
    given = params.getlist(name) if isinstance(params, MultiValueDict) else params.get(name)
    values = (str(value or "").replace("\0", " ").strip() for value in (given if isinstance(given, list) else [given]))
    return list(dict.fromkeys(filter(None, values)))


def _field_conditions(params: Mapping[str, Any]) -> tuple[FieldCondition, ...]:
    codebook, found = current_knowledge().codebook, dict[str, FieldCondition]()
    for name in (name for name in params if name.startswith(PREFIX) and typed_values(params, name)):
        try:
            _check_length(given := typed_values(params, name))
            condition = FieldCondition.read(codebook, name.removeprefix(PREFIX), given)
        except ValueError as error:
            raise FilterError(name, str(error)) from None
        if found.setdefault(condition.field.name, condition) != condition:
            raise FilterError(name, f"The field “{condition.field.name}” is given twice, under two of its names.")
    return tuple(condition for condition in found.values() if condition.values)


def _naming(actor: str) -> QuerySet[Any, Any]:
    """The ids of the events that name an actor."""
    keys, codebook = alias_keys(actor), current_knowledge().codebook
    in_roles = Mention.objects.filter(key__in=keys, role__in=ROLES).values("event")
    every = (*codebook.fields, *codebook.retired_fields)
    own = [field for field in every if field.kind in ("actor", "names") and not field.is_built_in]
    return in_roles.union(items_in(own).filter(key__in=keys).values("event")) if own else in_roles


def _check_length(given: list[str]) -> None:
    if sum(map(len, given)) > LONGEST_VALUE:
        raise ValueError(f"A filter's value may be at most {LONGEST_VALUE} characters long.")


def _read(name: str, given: list[str]) -> object:
    _check_length(given)
    if len(given) > 1 and name != "country":
        raise ValueError(f"The filter takes one value for “{name}”, and was given “{given[0]}” and “{given[1]}”.")
    return _READERS.get(name, str)(",".join(given))


def _begun_by(day: datetime.date) -> Q:
    # No event that began by then ends later than this. Saying so spares a walk through all the later ones.
    longest = EventRecord.objects.aggregate(days=Max("days_between", default=0))["days"]
    latest_end = datetime.date.fromordinal(min(day.toordinal() + longest, datetime.date.max.toordinal()))
    return Q(date_end__lte=latest_end) & (Q(date_end__lte=day) | Q(date_start__lte=day))


def _days(typed: str) -> tuple[datetime.date, datetime.date]:
    """The first and last day of a year, a month or a day."""
    if match := _DATE.fullmatch(typed):
        year, month, day = (int(part) if part else None for part in match.groups())
        try:
            first = datetime.date(year or 0, 1 if month is None else month, 1 if day is None else day)
            last_month = month or 12
            return first, first.replace(month=last_month, day=day or calendar.monthrange(first.year, last_month)[1])
        except ValueError:
            pass
    raise ValueError(f"“{typed}” is not a date like 2024-03-04, 2024-03 or 2024.")


def _mark(typed: str) -> str:
    behind(typed)
    return typed


def _type(typed: str) -> str:
    """A type in use or retired. A former name is taken for today's, so that links and saved filters follow it."""
    codebook = current_knowledge().codebook
    earlier = {**{entry.name: entry.name for entry in codebook.retired_types}, **codebook.former_types}
    return earlier.get(typed.lower()) or _one_of(typed, sorted(codebook.taxonomy.parents), "type")


def _one_of(typed: str, choices: list[str], noun: str) -> str:
    for choice in choices:
        if choice.casefold() == typed.casefold():
            return choice
    raise ValueError(f"There is no {noun} “{typed}”. Choose from: {', '.join(choices)}.")


_READERS: dict[str, Callable[[str], object]] = {
    "type": _type,
    "since": lambda typed: _days(typed)[0],
    "until": lambda typed: _days(typed)[1],
    "country": country_codes,
    "dates": lambda typed: _one_of(typed, [BY_END], "way to compare dates called"),
    "mark": _mark,
    "status": lambda typed: _one_of(typed, [*EventRecord.Status.values, EVERY_STATUS], "status"),
}
