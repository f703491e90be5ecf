"""A codebook: the types of event that a desk records, and the fields that it fills in for each."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from chainapp.events.comparison import items_of
from chainapp.events.event import Answers, Event, FieldValue, Value
from chainapp.events.field import BUILT_IN, Field
from chainapp.events.frozen import EMPTY, freeze
from chainapp.events.taxonomy import STARTING_TYPES, Taxonomy

V = TypeVar("V")


class TypeEntry(Value, frozen=True, forbid_unknown_fields=True):
    """One type of event. Its triggers are by language, and amend the lists that Chainapp ships."""

    name: str
    parent: str | None = None
    description: str = ""
    formerly: tuple[str, ...] = ()  # its earlier names, and the types merged into it
    nouns: Mapping[str, tuple[str, ...]] = EMPTY
    verbs: Mapping[str, tuple[str, ...]] = EMPTY
    removed_nouns: Mapping[str, tuple[str, ...]] = EMPTY
    removed_verbs: Mapping[str, tuple[str, ...]] = EMPTY

    def __post_init__(self) -> None:
        freeze(self, "nouns", "verbs", "removed_nouns", "removed_verbs")


class Codebook(Value, frozen=True, dict=True):
    """The types and fields in use, in the order in which they are shown."""

    types: tuple[TypeEntry, ...]
    fields: tuple[Field, ...]
    retired_fields: tuple[Field, ...] = ()  # events keep their values, but nothing fills them in
    retired_types: tuple[TypeEntry, ...] = ()  # likewise

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy({entry.name: entry.parent for entry in self.types})

    @cached_property
    def former_types(self) -> dict[str, str]:
        return {former: entry.name for entry in (*self.retired_types, *self.types) for former in entry.formerly}

    @cached_property
    def own_fields(self) -> tuple[Field, ...]:
        """Those in use that are not built in. Their values are in `Event.fields`."""
        return tuple(field for field in self.fields if not field.is_built_in)

    @cached_property
    def _by_name(self) -> dict[str, Field]:
        every = (*self.retired_fields, *self.fields)
        former = {name.casefold(): field for field in every for name in field.formerly}
        return former | {field.name.casefold(): field for field in every}

    @cached_property
    def _in_use(self) -> frozenset[str]:
        return frozenset(field.name for field in self.fields)

    def field(self, name: str) -> Field | None:
        """The field, in use or retired, that has or once had the name, in any case."""
        return self._by_name.get(name.casefold())

    def uses(self, name: str) -> bool:
        return name in self._in_use

    def fields_of(self, type_: str) -> tuple[Field, ...]:
        """The fields in use that apply to a type."""
        lineage = set(self.taxonomy.lineage(type_))
        return tuple(field for field in self.fields if not field.types or not lineage.isdisjoint(field.types))

    def fields_shown(self, event: Event) -> tuple[Field, ...]:
        """The fields of the event's type, and then any other in which it has a value, so that none is hidden."""
        usual = self.fields_of(event.type)
        others = (field for field in (*self.fields, *self.retired_fields) if field not in usual)
        return (*usual, *(field for field in others if field.value_in(event) is not None))

    def updated(self, event: Event) -> Event:
        """A stored event in today's names for types, fields and choices. It loses nothing."""
        if not (self.former_types or event.fields or event.runners_up.fields or event.also.fields):
            return event
        fields = self._rekeyed(event.fields)
        return event.but(
            type=self.former_types.get(event.type, event.type),
            fields={name: self._updated_value(name, value) for name, value in fields.items()},
            field_spans=self._rekeyed(event.field_spans),
            runners_up=self._updated_answers(event.runners_up),
            also=self._updated_answers(event.also),
        )

    def conformed(self, event: Event) -> Event:
        """The event with only what may be extracted: valid values of its type's fields, other than text."""
        wanted = {field.name: field for field in self.fields_of(event.type) if field.kind != "text"}
        for name in BUILT_IN.keys() - wanted.keys():
            event = Field(name).cleared_in(event)
        if not (event.fields or event.field_spans or event.runners_up.fields):
            return event
        event, values = self.updated(event), {}
        for name in event.fields.keys() & wanted.keys():
            with suppress(ValueError):
                values[name] = wanted[name].checked(event.fields[name])
        event = event.without_fields({*event.fields, *event.field_spans, *event.runners_up.fields} - values.keys())
        return event.but(fields={name: values[name] for name in wanted if name in values})

    def _rekeyed(self, by_name: Mapping[str, V]) -> dict[str, V]:
        """Where a field has a value under two of its names, the later name's stands unless it is unknown."""
        rekeyed: dict[str, V] = {}
        for name in sorted(by_name, key=self.uses):
            present = field.name if (field := self.field(name)) else name
            if by_name[name] is not None or present not in rekeyed:
                rekeyed[present] = by_name[name]
        return rekeyed

    def _updated_value(self, name: str, value: FieldValue | None) -> FieldValue | None:
        return field.updated(value) if (field := self.field(name)) else value

    def _updated_answers(self, answers: Answers) -> Answers:
        if not (answers.type or answers.fields):
            return answers  # a copy of the default would be written out
        fields = {
            name: [item for value in values for item in items_of(self._updated_value(name, value)) or [None]]
            for name, values in self._rekeyed(answers.fields).items()
        }
        return answers.but(type=tuple(self.former_types.get(name, name) for name in answers.type), fields=fields)


DEFAULT_CODEBOOK = Codebook(
    tuple(TypeEntry(name, parent) for name, parent in STARTING_TYPES.parents.items()), tuple(map(Field, BUILT_IN))
)
