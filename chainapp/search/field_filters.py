"""A filter's condition on one field of the codebook."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Self

from django.db.models import Q, QuerySet
from django.db.models.fields.json import KeyTextTransform, KeyTransform
from django.db.models.lookups import IContains

from chainapp.events import ROLES, Codebook, Field
from chainapp.events.comparison import LONGEST_NAME, index_key
from chainapp.models import ActorAlias, FieldItem, Mention

PREFIX = "field."  # of the parameter, before the field's name
KNOWN, UNKNOWN = "*", "?"
MEANING = (
    "A field's value: a number or a range (100..500, >=100), a choice, a name, yes or no, or words of a text. "
    f"Several go between semicolons, for any of them. {KNOWN} is any value, and {UNKNOWN} is unknown"
)
_COMPARISON = re.compile(r"([<>]=?) *(.+)")
_RANGE = re.compile(r"(.*?) *(?:\.\.|–| to |(?<=[0-9]) ?-) *(.*)")
_LOOKUPS = {"<": "lt", "<=": "lte", ">": "gt", ">=": "gte"}


@dataclass(frozen=True)
class FieldCondition:
    field: Field
    values: tuple[str, ...]  # an event needs any one of them

    @classmethod
    def read(cls, codebook: Codebook, name: str, given: Iterable[str]) -> Self:
        """Read what was typed for a field. Former names are taken for today's. Raises ValueError."""
        named = [field for field in filterable(codebook) if name.casefold() == field.name.casefold()]
        field = codebook.field(name) or next(iter(named), None)
        if not field or field not in filterable(codebook):
            names = ", ".join(one.name for one in filterable(codebook) if codebook.uses(one.name))
            raise ValueError(f"There is no field “{name}” to filter by. Choose from: {names}.")
        parts = (part.strip() for one in given for part in ([one] if one in field.choices else one.split(";")))
        try:
            return cls(field, tuple(dict.fromkeys(_read(field, part) for part in parts if part)))
        except ValueError as error:
            raise ValueError(f"{error}.") from None

    @property
    def parameter(self) -> str:
        return PREFIX + self.field.name

    def __str__(self) -> str:
        return "; ".join(self.values)

    def holds(self, codebook: Codebook) -> Q:
        """The condition on an event's row."""
        return reduce(or_, (self._has(value, codebook) for value in self.values), Q())

    def _has(self, value: str, codebook: Codebook) -> Q:
        field = self.field
        if value == UNKNOWN:
            types = sorted({below for name in field.types for below in codebook.taxonomy.family(name)})
            return ~self._has(KNOWN, codebook) & (Q(type__in=types) if types else Q())
        if field.is_built_in and field.kind == "number":
            return Q((f"{field.name}__isnull", False)) if value == KNOWN else _within(field, field.name, value)
        if field.kind == "text" and value != KNOWN:
            return self._has(KNOWN, codebook) & _contains(field, value)
        items = Mention.objects.filter(role=field.name) if field.name in ROLES else items_in([field])
        return Q(pk__in=items.filter(Q() if value == KNOWN else _is(field, value)).values("event"))


def filterable(codebook: Codebook) -> list[Field]:
    """The fields in use and then the retired, but for the date and the place, which have filters of their own."""
    return [field for field in (*codebook.fields, *codebook.retired_fields) if field.kind not in ("date", "place")]


def items_in(fields: Iterable[Field]) -> QuerySet[FieldItem]:
    """The values of these of the desk's own fields. Just after a renaming, some are still under the former name."""
    return FieldItem.objects.filter(field__in=[name for field in fields for name in (field.name, *field.formerly)])


def alias_keys(name: str) -> list[str]:
    """The index keys of a name and of its aliases in the register."""
    key = index_key(name)
    return list(ActorAlias.objects.filter(actor__aliases__key=key).values_list("key", flat=True)) or [key]


def _read(field: Field, typed: str) -> str:
    if typed in (KNOWN, UNKNOWN):
        return typed
    if field.kind == "number":
        _within(field, "number", typed)
    elif field.kind == "choice":
        is_stored = items_in([field]).filter(_is(field, typed)).exists()  # a retired choice can still be found
        return field.words(field.checked([typed], any_choice=is_stored))
    return field.words(field.checked(typed)) if field.kind == "flag" else typed


def _is(field: Field, value: str) -> Q:
    if field.kind == "number":
        return Q(key="") & _within(field, "number", value)  # with the key, the index serves the range
    if field.kind == "flag":
        return Q(key="", number=int(bool(field.checked(value))))
    if field.kind == "choice":  # by its very spelling, since "A+" and "A-" have one key
        names = [value, *(former for former, choice in field.former_choices.items() if choice == value)]
        return Q(key__in=list(map(index_key, names)), text__in=[name[:LONGEST_NAME] for name in names])
    return Q(key__in=alias_keys(value))


def _within(field: Field, column: str, typed: str) -> Q:
    typed = typed.replace("≥", ">=").replace("≤", "<=")
    if match := _COMPARISON.fullmatch(typed):
        bounds = {_LOOKUPS[match[1]]: field.checked(match[2])}
    elif (match := _RANGE.fullmatch(typed)) and (match[1] or match[2]):
        bounds = {"gte": field.checked(match[1]), "lte": field.checked(match[2])}
    else:
        bounds = dict.fromkeys(("gte", "lte"), field.checked(typed))
    limits = {lookup: bound for lookup, bound in bounds.items() if isinstance(bound, int | float)}
    if len(limits) == 2 and limits["gte"] > limits["lte"]:
        raise ValueError(f"The range {typed} ends below its start")
    return Q(*((f"{column}__{lookup}", bound) for lookup, bound in limits.items()))


def _contains(field: Field, words: str) -> Q:
    """The index has only the start of a text, so this reads the event itself."""
    own = KeyTextTransform(field.name, KeyTransform("fields", "data"))
    reconciled = KeyTextTransform(field.name, KeyTransform("fields", KeyTransform("event", "combined")))
    return Q(IContains(own, words), combined__isnull=True) | Q(IContains(reconciled, words))
