"""Events in ACLED's 31 columns. An imported cell comes back as it was written, until what it states is changed."""

import datetime
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q

from chainapp.events import Event, Field, Place, Role
from chainapp.events.comparison import index_key
from chainapp.events.evidence import evidence
from chainapp.intake.rows import plain_name
from chainapp.models import CodedRow, EventRecord, IdPrefix
from chainapp.nlp.places.countries import countries, country_name
from chainapp.registry.actors import current_names
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.exports import acled_codes as codes
from chainapp.search.exports.signals import incidents_needed
from chainapp.search.exports.tables import csv_lines
from chainapp.search.filters import EventFilter

_BATCH = 200
_LONGEST_NOTE = 1000
_ACTING: tuple[Role, ...] = ("organization", "perpetrator")
_ACTED_ON: tuple[Role, ...] = ("victim", "affected", "target")
_GEO_PRECISIONS = {"exact": 1, "town": 1, "near": 2, "province": 3, "country": 3, None: None}


class _AcledContext:
    """What all the rows of one export share."""

    def __init__(self) -> None:
        knowledge = current_knowledge()
        self.types, self.codes, self.prefix = knowledge.types, codes.DeskCodes(), IdPrefix.current()
        self.names = current_names()
        own = knowledge.codebook.own_fields
        self.fields = {plain_name(name): field for field in own for name in (*field.formerly, field.name)}


class _AcledRow:
    def __init__(self, record: EventRecord, coded: CodedRow | None, context: _AcledContext) -> None:
        self.record, self.coded, self.context, self.codes = record, coded, context, context.codes
        self.event, self.document = record.counted_value, record.document
        self.place = self.event.place or Place("")
        self.country, self.lineage = self.place.country or "", context.types.lineage(self.event.type)
        self._written = codes.acled_cells(coded.cells) if coded else {}
        self._imported = Event.from_json(coded.imported) if coded and self._written else None

    def cell(self, name: str) -> str:
        column, field = COLUMNS[name], self.context.fields.get(plain_name(name))
        if field and (self._differs(field) or self._is_merged(field)):
            return self._words(field)
        if (written := self._written.get(plain_name(name))) is not None and not self._is_outdated(column):
            return written
        derived = column.derive(self)
        if derived in (None, "") and field and not column.rests_on:
            return self._words(field)
        return "" if derived is None else str(derived)

    def _is_outdated(self, column: "_AcledColumn") -> bool:
        for part in column.rests_on:
            if part in _PARTS:
                if _PARTS[part](self._imported) != _PARTS[part](self.event):
                    return True
            elif (field := self.context.fields.get(part)) and self._differs(field):
                return True
        return False

    def _differs(self, field: Field) -> bool:
        """Whether the field has a value, or has lost one, other than what was imported."""
        if field.name not in self.event.fields:
            return False
        imported = self._imported.fields if self._imported else {}
        before = next((imported[name] for name in (field.name, *field.formerly) if name in imported), None)
        return self.event.fields[field.name] != before

    def _is_merged(self, field: Field) -> bool:
        """Whether the register now knows the field's actor by another name."""
        return index_key(self._words(field)) != index_key(field.words(self.event.fields.get(field.name)))

    def _words(self, field: Field) -> str:
        words = field.words(self.event.fields.get(field.name))
        return self._registered(words) if field.kind == "actor" else words

    def _registered(self, name: str) -> str:
        return self.context.names.get(name) or name

    def id(self) -> str:
        """A row's own id, or else its incident's, which outlasts edits, new reports and a new reading."""
        if self.coded and not self.coded.key.startswith(CodedRow.NO_ID):
            return self.coded.key
        is_rejected = self.record.status == EventRecord.Status.REJECTED  # it is listed beside its incident
        return f"{self.context.prefix}{self.record.incident_id}" + f"-{self.record.pk}" * is_rejected

    def names(self, roles: Sequence[Role]) -> list[str]:
        named = ((self._registered(one.name), one.attribution) for role in roles for one in self.event.named(role))
        return list(dict.fromkeys(f"{name} ({attribution})" if attribution else name for name, attribution in named))

    @cached_property
    def day(self) -> datetime.date | None:
        """The one day that ACLED has for an event. A range gives its middle."""
        start, end = self.record.date_start, self.record.date_end
        return start + (end - start) / 2 if start and end else end

    def time_precision(self) -> int | None:
        start, end = self.record.date_start, self.record.date_end
        if not (start and end):
            return 3 if end else None
        return 1 if start == end else 2 if (end - start).days < 7 else 3

    def area(self, level: int) -> str:
        country = country_name(self.country).casefold()
        areas = [name for name in reversed(self.place.within) if name.casefold() != country]
        areas += [self.place.name] * (self.place.precision == "province" and not areas)
        return "".join(areas[level - 1 : level])

    def civilian_targeting(self) -> str:
        is_violent = codes.VIOLENCE in self.cell("disorder_type") or self.lineage[-1] == "riots"
        are_unarmed = self.cell("inter2") in ("7", "Civilians") or self.lineage[-1] == "violence against civilians"
        is_targeting = (is_violent and are_unarmed) or self.event.type == "excessive force against protesters"
        return "Civilian targeting" if is_targeting else ""

    def notes(self) -> str:
        """The text or, of a long one, the passage from the paragraph where the event is told."""
        text = self.document.text
        if len(text) <= _LONGEST_NOTE:
            return text or self.document.title
        at = min((span.start for _, span in evidence(self.record.value)), default=0)
        start = max(text.rfind("\n\n", 0, at), 0)
        if at - start > _LONGEST_NOTE / 2:
            start = text.rfind(". ", 0, at) + 1
        return textwrap.shorten(text[start : start + 2 * _LONGEST_NOTE], _LONGEST_NOTE, placeholder=" …")


def _of_place(*names: str) -> Callable[[Event], object]:
    return lambda event: event.place and attrgetter(*names)(event.place)


_PARTS: dict[str, Callable] = {
    "type": attrgetter("type"),
    "killed": attrgetter("killed"),
    "date": lambda event: event.date and (event.date.start, event.date.end),
    "participants": lambda event: [(one.role, one.name) for one in event.participants],
    "place": _of_place("name", "within", "country"),
    "country": _of_place("country"),
    "position": _of_place("lat", "lon"),
    "precision": _of_place("precision"),
}


class _AcledColumn(NamedTuple):
    derive: Callable[[_AcledRow], object]
    rests_on: tuple[str, ...] = ()  # keys of _PARTS, and the names of other fields


def _actor_columns(side: str, roles: Sequence[Role]) -> dict[str, _AcledColumn]:
    actor = f"actor{side}"
    return {
        actor: _AcledColumn(lambda row: "".join(row.names(roles)[:1]), ("participants",)),
        f"assoc_actor_{side}": _AcledColumn(lambda row: "; ".join(row.names(roles)[1:]), ("participants",)),
        f"inter{side}": _AcledColumn(
            lambda row: row.codes.actor_kind(row.cell(actor), row.country), (actor, "participants", "country")
        ),
    }


_OF_BOTH_ACTORS = ("actor1", "actor2", "inter1", "inter2", "participants", "country")
COLUMNS: dict[str, _AcledColumn] = {
    "event_id_cnty": _AcledColumn(_AcledRow.id),
    "event_date": _AcledColumn(lambda row: row.day, ("date",)),
    "year": _AcledColumn(lambda row: row.day and row.day.year, ("date",)),
    "time_precision": _AcledColumn(_AcledRow.time_precision, ("date",)),
    "disorder_type": _AcledColumn(lambda row: codes.disorder_type(row.lineage), ("type",)),
    "event_type": _AcledColumn(lambda row: codes.spelled(row.lineage[-1], row.lineage), ("type",)),
    "sub_event_type": _AcledColumn(lambda row: codes.spelled(row.event.type, row.lineage), ("type",)),
    **_actor_columns("1", _ACTING),
    **_actor_columns("2", _ACTED_ON),
    "interaction": _AcledColumn(lambda row: codes.interaction(row.cell("inter1"), row.cell("inter2")), _OF_BOTH_ACTORS),
    "civilian_targeting": _AcledColumn(_AcledRow.civilian_targeting, ("type", "actor2", "inter2", "participants")),
    "iso": _AcledColumn(lambda row: countries().get(row.country, {}).get("isonumeric"), ("country",)),
    "region": _AcledColumn(lambda row: row.codes.region(row.country), ("country",)),
    "country": _AcledColumn(lambda row: row.codes.country(row.country), ("country",)),
    "admin1": _AcledColumn(lambda row: row.area(1), ("place",)),
    "admin2": _AcledColumn(lambda row: row.area(2), ("place",)),
    "admin3": _AcledColumn(lambda row: row.area(3), ("place",)),
    "location": _AcledColumn(lambda row: row.place.name, ("place",)),
    "latitude": _AcledColumn(lambda row: row.place.lat, ("position",)),
    "longitude": _AcledColumn(lambda row: row.place.lon, ("position",)),
    "geo_precision": _AcledColumn(lambda row: _GEO_PRECISIONS[row.place.precision], ("precision",)),
    "source": _AcledColumn(lambda row: row.document.source),
    "source_scale": _AcledColumn(lambda row: row.codes.source_scale(row.cell("source"))),
    "notes": _AcledColumn(_AcledRow.notes),
    "fatalities": _AcledColumn(lambda row: row.event.killed, ("killed",)),
    "tags": _AcledColumn(lambda row: None),
    "timestamp": _AcledColumn(lambda row: int(row.document.received.timestamp())),
}
HEADINGS = (*COLUMNS, "status", "reviewed")


def write_acled(wanted: EventFilter) -> Iterator[bytes]:
    ungrouped = sorted(set(wanted.events().filter(report=None).values_list("document", flat=True)))
    for at in range(0, len(ungrouped), _BATCH):
        incidents_needed.send(EventRecord, documents=ungrouped[at : at + _BATCH])
    yield from csv_lines(HEADINGS, _lines(wanted))


def cells_of(record: EventRecord) -> dict[str, str]:
    """The row that an export has for an event that is counted."""
    return dict(zip(HEADINGS, next(_lines_of([record], _AcledContext())), strict=True))


def _lines(wanted: EventFilter) -> Iterator[list[str]]:
    grouped = wanted.events().filter(report__isnull=False).select_related("document", "report")
    records, context = grouped.defer("document__untranslated_text").order_by("pk").iterator(_BATCH), _AcledContext()
    while batch := list(islice(records, _BATCH)):
        yield from _lines_of(batch, context)


def _lines_of(records: Sequence[EventRecord], context: _AcledContext) -> Iterator[list[str]]:
    """An incident has the id and the cells of its oldest coded row, whichever report is counted for it."""
    shared = [record.pk for record in records if record.combined]
    others = EventRecord.objects.filter(report__incident__reports__event__in=shared, lead__in=shared)
    lead_of = dict(others.values_list("pk", "lead"))
    rows = CodedRow.objects.filter(Q(event__in=[record.pk for record in records]) | Q(event__in=lead_of))
    coded = {lead_of.get(row.event_id, row.event_id): row for row in rows.order_by("-pk")}
    for record in records:
        row = _AcledRow(record, coded.get(record.pk), context)
        yield [*map(row.cell, COLUMNS), record.status, str(record.is_reviewed).lower()]
