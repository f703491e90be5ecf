"""What a mapping would make of a spreadsheet's first rows. It stores nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from chainapp.errors import UserError
from chainapp.events import DateRange, Event, Field, Place
from chainapp.events.field import BUILT_IN
from chainapp.events.wording import date_words
from chainapp.intake.sheets import SheetLine
from chainapp.models import CodedRow, IdPrefix
from chainapp.nlp.places.lookup import label
from chainapp.registry.knowledge import current_knowledge
from chainapp.sheets.mapping import ColumnMapping, check_mapping, new_fields
from chainapp.sheets.rows import ParsedRow, RowReader
from chainapp.sheets.survey import SheetSurvey

_SHOWN = 3


class SheetPreview(NamedTuple):
    shown: list[tuple[ParsedRow, list[tuple[str, str]]]]  # each with its fields' titles and values
    new: int
    known: int  # rows that are on the desk already
    without_text: int
    failures: list[tuple[SheetLine, str]]
    new_types: list[str]


def preview(survey: SheetSurvey, mapping: ColumnMapping) -> SheetPreview:
    """Raises UserError if the mapping is incomplete."""
    codebook = current_knowledge().codebook
    check_mapping(mapping, codebook)
    reader, rows, failures = RowReader(survey, mapping, codebook), [], []
    for line in survey.sample:
        try:
            rows.append(reader.read(line))
        except UserError as error:
            failures.append((line, str(error)))
    keys, prefix = {row.key for row in rows}, IdPrefix.current()
    known = {*CodedRow.objects.filter(key__in=keys).values_list("key", flat=True)}
    known |= {key for key in keys if key.startswith(prefix)}
    fields = [codebook.field(name) or Field(name) for name in BUILT_IN]
    fields += [field for field in (*codebook.fields, *codebook.retired_fields) if not field.is_built_in]
    fields += new_fields(mapping, codebook).values()
    return SheetPreview(
        shown=[(row, _values(row.event, fields)) for row in rows[:_SHOWN]],
        new=len(keys - known),
        known=len(known),
        without_text=sum(not row.document.content for row in rows),
        failures=failures,
        new_types=sorted({row.event.type for row in rows} - codebook.taxonomy.parents.keys()),
    )


def _values(event: Event, fields: Sequence[Field]) -> list[tuple[str, str]]:
    values = ((field, field.value_in(event)) for field in fields)
    return [(field.title, _words(field, value)) for field, value in values if value is not None]


def _words(field: Field, value: object) -> str:
    if isinstance(value, Place):
        return label(value) + ("" if value.lat is not None else " (not located)")
    return date_words(value) if isinstance(value, DateRange) else field.words(value)  # type: ignore[arg-type]
