"""The explicit query that a question is turned into: filters, a measure, a grouping and an order."""

from typing import Annotated, Literal

from msgspec import Meta

from chainapp.events.event import Value

Measure = Literal["events", "values", "exists", "count", "share", "distinct", "sum", "average", "people"]
LOOKUPS: tuple[Measure, ...] = ("events", "values", "people")  # which may be asked of a described event
BY_MEASURE = "measure"  # an order of groups
MAX_ANSWERS = 200

Words = Annotated[str, Meta(max_length=500)]


class QueryError(Exception):
    """No query says just what was asked, so there is no answer. The message gives the reason."""


class Condition(Value, frozen=True, forbid_unknown_fields=True):
    """The field has one of the values, or with no values has any. A number or a date is a range, such as "10.."."""

    field: Words
    values: Annotated[tuple[Words, ...], Meta(max_length=60)] = ()
    negated: bool = False


Conditions = Annotated[tuple[Condition, ...], Meta(max_length=20)]


class TableQuery(Value, frozen=True, forbid_unknown_fields=True):
    measure: Measure
    field: Words = ""  # what is listed, told apart, summed or averaged
    filters: Conditions = ()  # all of which an event meets
    part: Conditions = ()  # of a share: what the counted events meet besides
    who: Words = ""  # of people: a noun such as "teachers", or nothing for anybody
    fate: Words = ""  # of people: a verb such as "kidnapped"
    group_by: Words = ""
    having: Words = ""  # a range, which the measure of a group is in
    order_by: Words = ""  # a field, which orders the events, or BY_MEASURE
    ascending: bool = False
    limit: Annotated[int, Meta(ge=1, le=MAX_ANSWERS)] | None = None  # those that tie with the last are kept too

    @property
    def is_table(self) -> bool:
        """Whether it gives a number for each group. Otherwise a grouping picks the first events of each."""
        return bool(self.group_by) and not (self.measure == "events" and self.limit and self.order_by != BY_MEASURE)

    def values_of(self, field: str) -> tuple[str, ...]:
        """The values that the filters want in a field."""
        return tuple(value for one in self.filters if one.field == field and not one.negated for value in one.values)


def as_range(low: object, high: object) -> str:
    return "..".join("" if end is None else str(end) for end in (low, high))


def ends_of(value: str) -> tuple[str, str]:
    """The ends of a range, of which an open one is empty. A single value is both. ">6" and "<6" leave out 6."""
    if value.startswith(("<", ">")):
        return (value[1:], "") if value[0] == ">" else ("", value[1:])
    low, dots, high = value.partition("..")
    return low, high if dots else low
