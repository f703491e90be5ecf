"""The index of the names in events, by which they are filtered by actor and by place."""

from collections.abc import Sequence
from typing import Any

from chainapp.db.bulk import insert_rows
from chainapp.events.comparison import index_key
from chainapp.models import EventRecord, Mention
from chainapp.search.field_index import index_fields


def index_mentions(records: Sequence[EventRecord], also: Sequence[EventRecord] = ()) -> None:
    """Index the events' fields and names, and the names in `also`: the reports that give their incident values."""
    index_fields(records)
    shared = {name for other in also for name in _names(other.data)}
    Mention.objects.filter(event__in=[record.pk for record in records]).delete()
    rows = ((record.pk, role, key) for record in records for role, key in _own_names(record) | shared)
    insert_rows(Mention, ["event_id", "role", "key"], rows)


def _own_names(record: EventRecord) -> set[tuple[str, str]]:
    return _names(record.data) | _names(record.combined["event"] if record.combined else {})


def _names(event: dict[str, Any]) -> set[tuple[str, str]]:
    names = [(who["role"], who["name"]) for who in event.get("participants", ())]
    if place := event.get("place"):
        names += [(Mention.PLACE, name) for name in (place["name"], *place.get("within", ()))]
    return {(role, key) for role, name in names if name and (key := index_key(name))}
