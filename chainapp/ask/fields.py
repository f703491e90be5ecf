"""The fields that a query can filter, measure, group and order by. The parser and the executor both read this table."""

import calendar
import datetime
import operator
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial, reduce

from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.db.models.lookups import GreaterThanOrEqual, LessThanOrEqual

from chainapp.ask.names import naming
from chainapp.ask.own_fields import OwnFields
from chainapp.ask.query import ends_of
from chainapp.ask.query_field import QueryField
from chainapp.ask.reply import date_answer, place_answer
from chainapp.ask.words import KILLING, WOUNDING, words_for
from chainapp.events import ROLES, Participant, Role
from chainapp.events.comparison import index_key, is_area
from chainapp.models import EventRecord, Mention
from chainapp.nlp.places.countries import countries, country_name
from chainapp.nlp.places.lookup import country_code
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.filters import EventFilter

DESCRIPTION = "description"
CONTINENTS = {
    "AF": "Africa", "AS": "Asia", "EU": "Europe", "NA": "North America", "OC": "Oceania", "SA": "South America",
}  # fmt: skip
_AGENTS: tuple[Role, ...] = ("organization", "perpetrator")
_PATIENTS: tuple[Role, ...] = ("target", "victim", "affected")
_OUTCOMES = {"killed": KILLING, "wounded": WOUNDING}


def any_of(conditions: Iterable[Q]) -> Q:
    return reduce(operator.or_, conditions, Q(pk__in=[]))


def _number(name: str, label: str, *columns: str) -> QueryField:
    """A toll, or the sum of several. It is known if any of them is."""
    known = any_of(Q(**{f"{column}__isnull": False}) for column in columns)
    total = F(columns[0]) if len(columns) == 1 else reduce(operator.add, (Coalesce(one, 0) for one in columns))

    def read(record: EventRecord) -> list[int]:
        stated = [toll for column in columns if (toll := getattr(record, column)) is not None]
        return [sum(stated)] if stated else []

    def where(value: str) -> Q:
        low, high = ends_of(value)
        at_least = Q(GreaterThanOrEqual(total, int(low))) if low else Q()
        # An upper bound says nothing of an event with a toll that is not known.
        stated = Q(**{f"{column}__isnull": False for column in columns})
        return known & at_least & (stated & Q(LessThanOrEqual(total, int(high))) if high else Q())

    return QueryField(name, "number", label, read, columns, where, known, total, f"with {{}} {label}")


def _names(name: str, label: str, wording: str, *tiers: tuple[Role, ...]) -> QueryField:
    """Participants. An event's values are those of the first tier of roles that it fills, and a filter takes any."""
    roles = [role for tier in tiers for role in tier]

    def read(record: EventRecord) -> list[Participant]:
        event = record.counted_value
        return next(filter(None, ([one for role in tier for one in event.named(role)] for tier in tiers)), [])

    return QueryField(name, "names", label, read, where=partial(naming, roles), known=naming(roles), wording=wording)


def _involving(name: str) -> Q:
    """The events with the name in any role, or in any of the desk's own fields of names."""
    own = (row.where(name) for row in FIELDS.values() if row.own and row.kind == "names" and row.where)
    return naming(ROLES, name) | any_of(own)


def _attributed(name: str, label: str, wording: str, is_suspected: bool) -> QueryField:
    def read(record: EventRecord) -> list[Participant]:
        groups = record.counted_value.named("organization")
        return [one for one in groups if (one.attribution == "suspected") == is_suspected]

    return QueryField(name, "names", label, read, known=naming(["organization"]), wording=wording)


def _time(name: str, label: str, words: Callable[[datetime.date], str], is_time: bool = True) -> QueryField:
    """A unit of the calendar. An event whose days are not all in one has none."""

    def read(record: EventRecord) -> list[str]:
        units = {words(day) for day in (record.date_start, record.date_end) if day}
        return [*units] if len(units) == 1 else []

    return QueryField(name, "choice", label, read, ("date_start", "date_end"), is_time=is_time)


def _dated(value: str) -> Q:
    since, until = ends_of(value)
    return EventFilter.from_params({"since": since, "until": until}).own_columns()


def _placed(name: str) -> Q:
    named = Q(pk__in=Mention.objects.filter(key=index_key(name), role=Mention.PLACE).values("event"))
    return named | Q(country=code) if (code := country_code(name)) else named


def _on_continent(name: str) -> Q:
    return Q(country__in=[code for code in countries() if _continent(code) == [name]])


def _continent(code: str) -> list[str]:
    name = CONTINENTS.get(countries().get(code, {}).get("continentcode", ""))
    return [name] if name else []


def _place(record: EventRecord, towns_only: bool = False) -> list[str]:
    place = record.counted_value.place
    return [place_answer(place)] if place and not (towns_only and is_area(place)) else []


def _province(record: EventRecord) -> list[str]:
    place = record.counted_value.place
    names = ((place.name,) if place.precision == "province" else place.within[-1:]) if place else ()
    return [", ".join(filter(None, [name, country_name(record.counted_value.place.country)])) for name in names]  # type: ignore[union-attr]


def mentioning(words: str) -> Q:
    """The events with a report that has these words in a row."""
    return Q(*EventFilter(q='"{}"'.format(words.replace('"', " "))).linked())


def _with_outcome(toll: str) -> Q:
    """Labels often have no toll, and then the type or the text has to tell."""
    words = " OR ".join(words_for("outcomes", _OUTCOMES[toll]))
    told = Q(*EventFilter(q=words).linked()) | (Q(type="assassination") if toll == "killed" else Q(pk__in=[]))
    return Q(**{f"{toll}__gt": 0}) | (Q(**{toll: None}) & told)


_ROWS = (
    QueryField(
        *("type", "choice", "type", lambda record: [record.type], ("type",)),
        where=lambda name: Q(type__in=sorted(current_knowledge().types.family(name))),
        wording="of type {}",
        choices=lambda: current_knowledge().types.parents,
    ),
    QueryField(
        *("date", "date", "date", lambda record: [date_answer(date)] if (date := record.counted_value.date) else []),
        where=_dated,
        known=Q(date_end__isnull=False),
        expression=F("date_end"),
        wording="{}",
        is_time=True,
    ),
    _time("day", "day", str),
    _time("week", "week", lambda day: f"{day:%G-W%V}"),
    _time("month", "month", lambda day: f"{day.year:04}-{day.month:02}"),
    _time("quarter", "quarter", lambda day: f"{day.year:04}-Q{(day.month + 2) // 3}"),
    _time("year", "year", lambda day: f"{day.year:04}"),
    _time("weekday", "day of the week", lambda day: calendar.day_name[day.weekday()], is_time=False),
    QueryField("place", "choice", "place", _place, where=_placed, known=~Q(place_name=""), wording="in {}"),
    QueryField("town", "choice", "town", partial(_place, towns_only=True), where=_placed, wording="in {}"),
    QueryField("province", "choice", "province", _province, where=_placed, wording="in {}"),
    QueryField(
        *("country", "choice", "country", lambda record: [country_name(record.country)] if record.country else []),
        columns=("country",),
        where=lambda name: Q(country=EventFilter.from_params({"country": name}).params()["country"]),
        known=~Q(country=""),
        wording="in {}",
    ),
    QueryField(
        *("continent", "choice", "continent", lambda record: _continent(record.country), ("country",)),
        where=_on_continent,
        known=~Q(country=""),
        wording="in {}",
        choices=CONTINENTS.values,
    ),
    _number("killed", "killed", "killed"),
    _number("wounded", "wounded", "wounded"),
    _number("casualties", "killed or wounded", "killed", "wounded"),
    QueryField(
        *("outcome", "choice", "outcome", None),
        where=_with_outcome,
        wording="in which someone was {}",
        choices=_OUTCOMES.keys,
    ),
    _names("perpetrator", "perpetrator", "by {}", *((role,) for role in _AGENTS)),
    _names("organization", "group", "by {}", ("organization",)),
    _attributed("claimant", "claimant", "claimed by {}", is_suspected=False),
    _attributed("suspect", "suspected group", "suspected to be by {}", is_suspected=True),
    _names("target", "target", "against {}", _PATIENTS[:1], _PATIENTS[1:]),
    _names("victim", "victim", "that harmed {}", _PATIENTS[1:]),
    _names("weapon", "weapon", "that used {}", ("weapon",)),
    replace(_names("participant", "participant", "that involved {}", ROLES), where=_involving),
    QueryField(
        *("status", "choice", "status", lambda record: [record.status], ("status",)),
        where=lambda name: Q(status=name),
        wording="that are {}",
        choices=lambda: ("accepted", "unreviewed"),
    ),
    QueryField("words", "text", "words", None, where=mentioning, wording="whose reports mention {}"),
    QueryField(DESCRIPTION, "text", "description", None, wording="that fit {}"),
)
BUILT_IN = frozenset(row.name for row in _ROWS)
FIELDS: Mapping[str, QueryField] = ChainMap({row.name: row for row in _ROWS}, OwnFields(BUILT_IN))  # type: ignore[arg-type]
