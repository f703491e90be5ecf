"""The index of the values in a desk's own fields, by which events are filtered."""

from collections.abc import Iterator, Sequence

from chainapp.db.bulk import insert_rows
from chainapp.events.comparison import LONGEST_NAME, index_key
from chainapp.models import EventRecord, FieldItem


def index_fields(records: Sequence[EventRecord]) -> None:
    """Index the values that the events are counted with: their incident's, or else their own."""
    FieldItem.objects.filter(event__in=[record.pk for record in records]).delete()
    rows = ((record.pk, *item) for record in records for item in _items(record))
    insert_rows(FieldItem, ["event_id", "field", "number", "key", "text"], rows)


def _items(record: EventRecord) -> Iterator[tuple[str, float | None, str, str]]:
    event = record.combined["event"] if record.combined else record.data
    for name, value in event.get("fields", {}).items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str):
                yield name, None, index_key(item[: 2 * LONGEST_NAME]), item[:LONGEST_NAME]
            elif item is not None:
                yield name, float(item), "", ""
