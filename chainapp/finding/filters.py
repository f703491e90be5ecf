"""The filter that the list, the map, the timeline, exports and the API all share."""

import calendar
import datetime
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields
from functools import partial
from typing import Any, Self
from urllib.parse import urlencode

from django.db import connection
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.db.models.expressions import Combinable, RawSQL
from django.db.models.lookups import In

from chainapp.desk.knowledge import current_knowledge
from chainapp.errors import UserError
from chainapp.events import ROLES
from chainapp.finding.mentions import name_key
from chainapp.finding.search import documents_matching, few_ids, matching_ids
from chainapp.models import ActorAlias, Document, EventRecord, Mention
from chainapp.models.events import COUNTED_AS
from chainapp.places.countries import countries, country_name
from chainapp.places.lookup import country_code

LONGEST_VALUE = 500
EVERY_STATUS = "all"
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")

MEANINGS = {
    "q": 'Words in the document: "a phrase", this OR that, -without, kidnap*',
    "type": "A type of event, with those below it",
    "since": "Some day of the event's date is in or after this year, month or day",
    "until": "Some day of the event's date is in or before this year, month or day",
    "country": "A country's name or code",
    "place": "The event's place, or one that it lies within",
    "actor": "A participant in any role, under any alias in the register",
    "source": "The outlet, feed or file that the document came from",
    "status": f"One of {', '.join(EventRecord.Status.values)} or {EVERY_STATUS}. By default, all but rejected",
}


class FilterError(UserError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def counted_events() -> QuerySet[EventRecord]:
    """The rows that each stand for one incident. Every list, count, overview and export starts here."""
    return EventRecord.objects.filter(lead=None)


@dataclass(frozen=True)
class EventFilter:
    """An empty field puts no condition, except that rejected events are left out unless `status` asks for them."""

    q: str = ""
    type: str = ""
    since: datetime.date | None = None
    until: datetime.date | None = None
    country: str = ""  # an ISO 3166 alpha-2 code
    place: str = ""
    actor: str = ""
    source: str = ""
    status: str = ""

    @classmethod
    def from_params(cls, params: Mapping[str, Any]) -> Self:
        """Reads a URL's parameters or a command's options. Raises FilterError."""
        values: dict[str, Any] = {}
        for name in (field.name for field in fields(cls)):
            typed = str(params.get(name) or "").replace("\0", " ").strip()
            if len(typed) > LONGEST_VALUE:
                raise FilterError(name, f"A filter's value may be at most {LONGEST_VALUE} characters long.")
            try:
                if typed:
                    values[name] = _READERS.get(name, str)(typed)
            except ValueError as error:
                raise FilterError(name, str(error)) from None
        found = cls(**values)
        if found.since and found.until and found.since > found.until:
            raise FilterError("until", f"The dates end on {found.until}, before they start on {found.since}.")
        return found

    def params(self) -> dict[str, str]:
        return {name: str(value) for name, value in asdict(self).items() if value}

    def query_string(self) -> str:
        return urlencode(self.params())

    def events(self) -> QuerySet[EventRecord]:
        """One for each incident. Words, sources and names find it through any of its reports."""
        return counted_events().filter(self._own_columns(), *self._by_document(_through_any), *self._by_name())

    def reports(self) -> QuerySet[EventRecord]:
        """Every report, whether or not it is the one that is counted."""
        conditions = self._by_document(partial(_among, "document_id"))
        return EventRecord.objects.filter(self._own_columns(), *conditions, *self._by_name())

    def documents(self) -> QuerySet[Document]:
        """The documents that `q` and `source` select, whether or not they have events."""
        documents = documents_matching(self.q) if self.q else Document.objects.all()
        return documents.filter(source=self.source) if self.source else documents

    def _own_columns(self) -> Q:
        found = Q()
        if self.status != EVERY_STATUS:
            found &= Q(status=self.status) if self.status else ~Q(status=EventRecord.Status.REJECTED)
        if self.type:
            found &= Q(type__in=sorted(current_knowledge().types.family(self.type)))
        if self.since:
            found &= Q(date_end__gte=self.since)
        if self.until:
            found &= _begun_by(self.until)
        return found & Q(country=self.country) if self.country else found

    def _by_document(self, among: Callable[[RawSQL], In | Exists]) -> list[Any]:
        conditions: list[Any] = []
        wanted, unwanted = matching_ids(self.q) if self.q else (None, None)
        if wanted:
            conditions.append(among(wanted))
        if unwanted:
            conditions.append(~Q(among(unwanted)))
        if self.source:
            conditions.append(among(_sql(Document.objects.filter(source=self.source).values("pk"))))
        return conditions

    def _by_name(self) -> list[In]:
        conditions = []
        if self.place:
            mentions = Mention.objects.filter(key=name_key(self.place), role=Mention.PLACE)
            conditions.append(_among("id", _sql(mentions.values("event"))))
        if self.actor:
            key = name_key(self.actor)
            keys = list(ActorAlias.objects.filter(actor__aliases__key=key).values_list("key", flat=True)) or [key]
            conditions.append(_among("id", _sql(Mention.objects.filter(key__in=keys, role__in=ROLES).values("event"))))
        return conditions


def _sql(ids: QuerySet[Any, Any]) -> RawSQL:
    return RawSQL(*ids.query.sql_with_params())


def _through_any(documents: RawSQL) -> In | Exists:
    reports = EventRecord.objects.annotate(counted=COUNTED_AS)
    if few := few_ids(documents):
        return In(F("id"), _sql(reports.filter(document__in=few).values("counted")))
    return Exists(reports.filter(In(_tested(F("document_id")), documents), counted=_tested(OuterRef("pk"))))


def _among(column: str, ids: RawSQL) -> In:
    few = few_ids(ids)
    return In(F(column), few) if few else In(_tested(F(column)), ids)


def _tested(column: F) -> Combinable:
    """SQLite would look up and sort all the rows. Adding 0 makes it test them in an index's order, and stop early."""
    return column + 0 if connection.vendor == "sqlite" else column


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


def _country(typed: str) -> str:
    if typed.upper() in countries():
        return typed.upper()
    by_name = (code for code in countries() if country_name(code).casefold() == typed.casefold())
    if code := next(by_name, None) or country_code(typed):  # the second knows more names, but opens the place index
        return code
    raise ValueError(f"“{typed}” is not a known country. Try its two-letter code, such as PK.")


def _type(typed: str) -> str:
    return _one_of(typed, sorted(current_knowledge().types.parents), "type")


def _one_of(typed: str, choices: list[str], noun: str) -> str:
    for choice in choices:
        if choice.casefold() == typed.casefold():
            return choice
    raise ValueError(f"There is no {noun} “{typed}”. Choose from: {', '.join(choices)}.")


_READERS: dict[str, Callable[[str], object]] = {
    "type": _type,
    "since": lambda typed: _days(typed)[0],
    "until": lambda typed: _days(typed)[1],
    "country": _country,
    "status": lambda typed: _one_of(typed, [*EventRecord.Status.values, EVERY_STATUS], "status"),
}
