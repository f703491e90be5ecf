"""The columns of a desk's own fields."""

from functools import partial

from chainapp.events import Field
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.exports.columns import OWN, Cell, Columns, ExportRow


def desk_columns() -> Columns:
    """Chainapp's columns, then one for each own field, the retired last. A name that is taken gains "field."."""
    codebook, columns = current_knowledge().codebook, dict(OWN)
    for field in (*codebook.own_fields, *(field for field in codebook.retired_fields if not field.is_built_in)):
        heading = field.name
        while heading in columns:
            heading = f"field.{heading}"
        columns[heading] = partial(_cell, field)
    return columns


def _cell(field: Field, row: ExportRow) -> Cell:
    values = (row.event.fields.get(name) for name in (field.name, *field.formerly))
    value = next((value for value in values if value is not None), None)
    return field.words(value) if isinstance(value, tuple) else value
