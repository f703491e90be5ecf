"""An event as one row: in Chainapp's own columns, and in ACLED's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial

from chainapp.events import ROLES, Event, Place, Role, Taxonomy
from chainapp.events.wording import date_precision, participant_words
from chainapp.models import EventRecord
from chainapp.registry.actors import current_names
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.filters import EventFilter

Cell = str | int | float | bool | date | None


@dataclass(frozen=True)
class ExportRow:
    record: EventRecord
    event: Event
    place: Place
    types: Taxonomy

    def names(self, *roles: Role) -> list[str]:
        """The participants' names as the register has them, each with any attribution such as "suspected"."""
        named = (one for role in roles for one in self.event.named(role))
        return list(dict.fromkeys(map(participant_words, named)))

    def bound(self, toll: str, end: int) -> int | None:
        """The lowest (0) or the highest (1) that a counted report of the incident gives."""
        bounds = self.record.combined and self.record.combined[toll]
        return bounds[end] if bounds else getattr(self.event, toll)


Columns = Mapping[str, Callable[[ExportRow], Cell]]


def rows(wanted: EventFilter, columns: Columns) -> Iterator[list[Cell]]:
    types, names = current_knowledge().types, current_names()
    records = (
        wanted.events().select_related("document", "report").defer("document__text", "document__untranslated_text")
    )
    for record in records.order_by("pk").iterator(500):
        event = names.applied(record.counted_value)
        row = ExportRow(record, event, event.place or Place(""), types)
        yield [cell(row) for cell in columns.values()]


def _listed(role: Role, row: ExportRow) -> str:
    return "; ".join(row.names(role))


OWN: Columns = {
    "id": lambda row: row.record.pk,
    "type": lambda row: row.event.type,
    "category": lambda row: row.types.lineage(row.event.type)[-1],
    "date_start": lambda row: row.record.date_start,
    "date_end": lambda row: row.record.date_end,
    "date_precision": lambda row: date_precision(row.event.date) if row.event.date else None,
    "place": lambda row: row.place.name,
    "within": lambda row: "; ".join(row.place.within),
    "country": lambda row: row.place.country,
    "lat": lambda row: row.place.lat,
    "lon": lambda row: row.place.lon,
    "place_precision": lambda row: row.place.precision,
    **{role: partial(_listed, role) for role in ROLES},
    "killed": lambda row: row.event.killed,
    "wounded": lambda row: row.event.wounded,
    "confidence": lambda row: row.event.confidence,
    "status": lambda row: row.record.status,
    "reviewed": lambda row: row.record.is_reviewed,
    "document": lambda row: row.record.document.name,
    "title": lambda row: row.record.document.title,
    "source": lambda row: row.record.document.source,
    "url": lambda row: row.record.document.url,
    "published": lambda row: row.record.document.published,
    "incident": lambda row: row.record.incident_id,
    "reports": lambda row: (row.record.combined or {}).get("reports", 1),
    "sources": lambda row: (row.record.combined or {}).get("sources", 1),
    "killed_low": lambda row: row.bound("killed", 0),
    "killed_high": lambda row: row.bound("killed", 1),
    "wounded_low": lambda row: row.bound("wounded", 0),
    "wounded_high": lambda row: row.bound("wounded", 1),
    "waiting_reports": lambda row: (row.record.combined or {}).get("waiting", 0),
}
