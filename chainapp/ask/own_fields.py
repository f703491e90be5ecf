"""The desk's own fields as rows of the table that queries read."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from django.db.models import Q

from chainapp.ask.names import named_in
from chainapp.ask.query_field import FieldKind, QueryField
from chainapp.events import Codebook, Field, Participant
from chainapp.events.comparison import items_of
from chainapp.models import EventRecord
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.field_filters import KNOWN, PREFIX, FieldCondition, items_in

_KINDS: dict[str | None, FieldKind] = {"number": "number", "names": "names", "actor": "names", "text": "text"}


class OwnFields(Mapping[str, QueryField]):
    """The rows for today's codebook. One whose name is `taken` goes by "field." and its name."""

    def __init__(self, taken: frozenset[str]) -> None:
        self._taken = taken

    def _today(self) -> dict[str, QueryField]:
        return _rows(current_knowledge().codebook, self._taken)

    def __getitem__(self, name: str) -> QueryField:
        return self._today()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._today())

    def __len__(self) -> int:
        return len(self._today())


@lru_cache(maxsize=1)
def _rows(codebook: Codebook, taken: frozenset[str]) -> dict[str, QueryField]:
    names = {PREFIX * (field.name in taken) + field.name: field for field in codebook.own_fields}
    return {name: _row(name, field, codebook) for name, field in names.items()}


def _row(name: str, field: Field, codebook: Codebook) -> QueryField:
    def where(value: str) -> Q:
        if field.kind in ("names", "actor") and value != KNOWN:
            return Q(pk__in=named_in(items_in([field]), value).values("event"))
        return FieldCondition(field, (value,)).holds(codebook)

    label = field.title.lower()
    return QueryField(
        *(name, _KINDS.get(field.kind, "choice"), label, partial(_read, field, codebook)),
        where=where,
        known=where(KNOWN),
        wording=f"with {{}} {label}" if field.kind == "number" else "",
        choices=lambda: ("yes", "no") if field.kind == "flag" else field.choices,
        own=field,
    )


def _read(field: Field, codebook: Codebook, record: EventRecord) -> list[Any]:
    items = items_of(field.value_in(codebook.updated(record.counted_value)))
    if field.kind in ("names", "actor"):
        return [Participant("organization", str(item)) for item in items]  # which is how Ask compares and cites names
    if field.kind == "number":
        return [item for item in items if isinstance(item, int | float)]
    return [field.words(item) for item in items]
