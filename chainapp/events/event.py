"""An event, and its form in JSON."""

import datetime
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self, get_args

import msgspec
from msgspec import Meta, Struct

from chainapp.events.frozen import EMPTY, freeze

Role = Literal["perpetrator", "organization", "target", "victim", "affected", "weapon"]
ROLES: tuple[Role, ...] = get_args(Role)
Precision = Literal["exact", "town", "near", "province", "country"]
Attribution = Literal["suspected", "claimed"]
Toll = Annotated[int, Meta(ge=0, le=2_000_000_000)]
FIELDS = ("date", "place", "participants", "killed", "wounded")
FieldValue = bool | int | float | str | tuple[str, ...]  # of a desk's own field


class Value(Struct, frozen=True, omit_defaults=True):
    """A frozen struct, so that runs which share a prefix can share its results. Change one with `but`."""

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)


class Span(Value, frozen=True):
    """A stretch of a document's text, counted in code points."""

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Self:
        return cls(start, end, text[start:end])


class DateRange(Value, frozen=True):
    """A range of days that includes both ends. Without a start it means on or before `end`."""

    start: datetime.date | None
    end: datetime.date
    span: Span | None = None

    def __post_init__(self) -> None:
        if self.start and self.start > self.end:
            raise ValueError(f"the date starts on {self.start}, after its end on {self.end}")


class Place(Value, frozen=True, omit_defaults=False):
    name: str
    within: tuple[str, ...] = ()
    country: str | None = None
    lat: Annotated[float, Meta(ge=-90, le=90)] | None = None
    lon: Annotated[float, Meta(ge=-180, le=180)] | None = None
    precision: Precision | None = None
    span: Span | None = None


class Participant(Value, frozen=True):
    role: Role
    name: str
    span: Span | None = None
    aliases: tuple[str, ...] = ()
    attribution: Attribution | None = None
    actor: str | None = None  # the register's name for it, when `name` is a known alias


class Answers(Value, frozen=True):
    """Further values for an event's fields, best first."""

    type: tuple[str, ...] = ()
    date: tuple[DateRange, ...] = ()
    place: tuple[Place, ...] = ()
    participants: tuple[Participant, ...] = ()
    killed: tuple[Toll, ...] = ()
    wounded: tuple[Toll, ...] = ()
    fields: Mapping[str, tuple[FieldValue | None, ...]] = EMPTY  # where a field holds a list, each is a single item

    def __post_init__(self) -> None:
        freeze(self, "fields")


class Event(Value, frozen=True):
    """What happened, when, where and to whom. None is unknown, and never 0."""

    type: Annotated[str, Meta(min_length=1, max_length=60)]
    date: DateRange | None = None
    place: Place | None = None
    participants: tuple[Participant, ...] = ()
    killed: Toll | None = None
    wounded: Toll | None = None
    confidence: float | None = None
    type_span: Span | None = None
    killed_span: Span | None = None
    wounded_span: Span | None = None
    runners_up: Answers = Answers()  # what the extractor nearly chose, offered to the analyst
    also: Answers = Answers()  # in labels: other answers that count as right
    unlabelled: frozenset[str] = frozenset()  # in labels: the FIELDS that teach nothing
    fields: Mapping[str, FieldValue | None] = EMPTY  # the desk's own. In labels, a missing key teaches nothing
    field_spans: Mapping[str, tuple[Span, ...]] = EMPTY  # their evidence

    def __post_init__(self) -> None:
        freeze(self, "fields", "field_spans")

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Build an event from its JSON form. Raises ValueError, naming the key at fault."""
        event = msgspec.convert(data, cls)
        return event.but(unlabelled=frozenset(field for field in FIELDS if field not in data))

    def to_json(self) -> dict[str, Any]:
        # A missing key means "not labelled", so an unknown value has to be written out.
        labelled = {field: getattr(self, field) for field in FIELDS if field not in self.unlabelled}
        data = {"type": self.type} | labelled | msgspec.to_builtins(self)
        data.pop("unlabelled", None)
        return msgspec.json.decode(msgspec.json.encode(data))

    def named(self, role: Role) -> list[Participant]:
        return [participant for participant in self.participants if participant.role == role]

    def with_field(self, name: str, value: FieldValue | None, spans: Iterable[Span] = ()) -> Self:
        """The event with one of the desk's own fields set, and that field's evidence replaced."""
        evidence = {**self.field_spans, name: tuple(spans)}
        return self.but(
            fields={**self.fields, name: value}, field_spans={key: found for key, found in evidence.items() if found}
        )

    def without_fields(self, names: Iterable[str]) -> Self:
        """The event with no trace of these of the desk's own fields."""
        dropped = set(names)

        def rest(mapping: Mapping[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in mapping.items() if name not in dropped}

        def without(answers: Answers) -> Answers:
            return answers.but(fields=rest(answers.fields)) if answers.fields else answers

        return self.but(
            fields=rest(self.fields),
            field_spans=rest(self.field_spans),
            runners_up=without(self.runners_up),
            also=without(self.also),
        )
