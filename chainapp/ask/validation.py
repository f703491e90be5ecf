"""Checking that a query means something, whoever wrote it."""

import datetime
import re

from chainapp.ask.fields import DESCRIPTION, FIELDS, QueryField
from chainapp.ask.query import BY_MEASURE, LOOKUPS, Condition, QueryError, TableQuery, ends_of
from chainapp.nlp.places.lookup import country_code

_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,9})?")
_WHOLE = re.compile(r"(-?[0-9]{1,10})?(\.\.(-?[0-9]{1,10})?)?")
_OF_A_FIELD = ("values", "distinct", "sum", "average")
_GROUPED = ("count", "sum", "average", "distinct", "share", "people")


def validate(query: TableQuery) -> None:
    """Raises QueryError, with the reason."""
    for condition in (*query.filters, *query.part):
        _check_condition(condition)
    for name in filter(None, (query.field, query.group_by)):
        _require(_field(name).read, f"The {name} of events can only be filtered by.")
    measure, is_ranked = query.measure, query.order_by == BY_MEASURE
    _require(bool(query.field) == (measure in _OF_A_FIELD), "The measure and its field do not go together.")
    _require(measure not in ("sum", "average") or FIELDS[query.field].kind == "number", "Only numbers add up.")
    _require(bool(query.part) == (measure == "share"), "I could not tell what the share is of.")
    _require(measure == "people" or not (query.who or query.fate), "Only a count of people has a `who` or a `fate`.")
    _require(measure != "people" or query.who or query.fate, "I could not tell which people to count.")
    _require(query.group_by or not (is_ranked or query.having), "I could not tell what to compare.")
    _require(query.order_by or not query.limit, "A limit needs an order.")
    if query.is_table:
        _require(measure in _GROUPED and (is_ranked or not query.order_by), "Only counts and tolls can be grouped.")
        _require(measure != "average" or not FIELDS[query.group_by].is_time, "I cannot average over periods.")
    elif query.order_by:
        _require(_field(query.order_by).kind in ("number", "date"), "Events can be ordered by a date or a number.")
        _require(measure not in ("exists", "count", "share"), "I could not work that order into the question.")
    if query.having:
        _require(_is_range(query.having, "number"), f"“{query.having}” is not a range of numbers.")
    if described := [one for one in query.filters if one.field == DESCRIPTION]:
        is_plain = len(described) == len(described[0].values) == 1 and not described[0].negated
        _require(is_plain and measure in LOOKUPS, "A description finds one event, and cannot be counted.")


def _check_condition(condition: Condition) -> None:
    field = _field(condition.field)
    _require(condition.values or field.read, f"A filter on {field.name} needs a value.")
    choices = list(field.choices())
    for value in condition.values:
        _require(any(map(str.isalnum, value)), f"A filter on {field.name} has an empty value.")
        _require(not choices or value in choices, f"There is no {field.label} “{value}”.")
        _require(field.name != "country" or country_code(value), f"“{value}” is not a known country.")
        _require(field.kind not in ("number", "date") or _is_range(value, field.kind), f"“{value}” is not a range.")
        _require(field.kind != "number" or field.own or _WHOLE.fullmatch(value), "A toll is a whole number.")


def _is_range(value: str, kind: str) -> bool:
    ends = [end for end in ends_of(value) if end]
    if kind == "number":
        return bool(ends) and all(map(_NUMBER.fullmatch, ends)) and float(ends[0]) <= float(ends[-1])
    try:
        days = [datetime.date.fromisoformat(end) for end in ends]
    except ValueError:
        return False
    return bool(days) and days == sorted(days) and ends == list(map(str, days)) and value[0] not in "<>"


def _field(name: str) -> QueryField:
    _require(name in FIELDS, f"There is no field “{name}”.")
    return FIELDS[name]


def _require(holds: object, reason: str) -> None:
    if not holds:
        raise QueryError(reason)
