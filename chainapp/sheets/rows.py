"""One row of past coding, as an event and the document that it was coded from."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar, get_args

import msgspec

from chainapp.errors import UserError
from chainapp.events import ROLES, Answers, Codebook, DateRange, Event, Field, Participant, Place, Precision, Submission
from chainapp.events.codebook_file import LONGEST_NAME, type_name
from chainapp.events.comparison import spelling_key
from chainapp.intake.published import Order, iso_published
from chainapp.intake.sheets import SheetLine
from chainapp.intake.text import one_line
from chainapp.models import CodedRow, EventRecord
from chainapp.nlp.places.countries import country_name
from chainapp.nlp.places.lookup import resolve
from chainapp.sheets import cells
from chainapp.sheets.columns import FIELD, IGNORE
from chainapp.sheets.mapping import ColumnMapping, new_fields
from chainapp.sheets.survey import SheetSurvey

T = TypeVar("T")

_AREAS = ("area3", "area2", "area1")  # from the narrowest
_OF_THE_PLACE = ("place", *_AREAS, "country", "lat", "lon")
_PRECISIONS: dict[str, Precision] = {"1": "town", "2": "near", "3": "province"}  # ACLED's codes
_PRECISIONS |= {name: name for name in get_args(Precision)}
_ATTRIBUTED = re.compile(r"(.+) \((suspected|claimed)\)")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d", re.I)
_TOTALS = ("total", "totals", "grand total", "subtotal", "sum")


class ParsedRow(NamedTuple):
    line: SheetLine
    key: str  # as in CodedRow
    has_id: bool
    cells: dict[str, str]  # by heading
    document: Submission  # its content is "" if the row has no text
    source: str
    event: Event
    parent_type: str


class RowReader:
    """Reads the rows of one file. It has to see them all in order, to tell apart those that repeat."""

    def __init__(self, survey: SheetSurvey, mapping: ColumnMapping, codebook: Codebook) -> None:
        self._survey, self._mapping, self._codebook = survey, mapping, codebook
        self._headings = {use: heading for heading, use in mapping.uses.items()}
        named = {heading: codebook.field(use.removeprefix(FIELD)) for heading, use in mapping.uses.items()}
        self._fields = new_fields(mapping, codebook) | {
            heading: field
            for heading, field in named.items()
            if field and not field.is_built_in and mapping.uses[heading].startswith(FIELD)
        }
        self._ids: dict[str, str] = {}  # where each was first seen
        self._copies: Counter[str] = Counter()

    def has(self, use: str) -> bool:
        return use in self._headings

    def changes_place(self, earlier: dict[str, str], row: dict[str, str]) -> bool:
        return any(self._cell(earlier, use) != self._cell(row, use) for use in _OF_THE_PLACE)

    def skip(self, line: SheetLine) -> None:
        if not line.problem:
            self._key(line, self._cells(line))

    def read(self, line: SheetLine) -> ParsedRow:
        """Raises UserError, naming the column at fault."""
        if line.problem:
            raise UserError(line.problem)
        row = self._cells(line)
        key, name = self._key(line, row), self._cell(row, "id")
        self._check(line, row, name)
        return ParsedRow(
            line,
            key,
            bool(name),
            row,
            self._document(row, name or line.label),
            self._cell(row, "source"),
            self.event(row),
            type_name(self._cell(row, "category"))[:LONGEST_NAME],
        )

    def event(self, row: dict[str, str]) -> Event:
        """A blank cell is unknown. A field with no column is unlabelled."""
        mapped, reported = self._headings.keys(), self._parsed(row, "reported_killed", cells.count_in)
        columns = {
            "date": ("date", "date_end", "year"),
            "place": _OF_THE_PLACE,
            "participants": [FIELD + role for role in ROLES],
            "killed": (FIELD + "killed", "reported_killed"),
            "wounded": (FIELD + "wounded",),
        }
        return Event(
            type=self._type(row),
            date=self._date(row),
            place=self._place(row),
            participants=self._participants(row),
            killed=reported or self._parsed(row, FIELD + "killed", cells.count_in),
            wounded=self._parsed(row, FIELD + "wounded", cells.count_in),
            also=Answers(killed=(0,) if reported == 0 else ()),
            unlabelled=frozenset(field for field, uses in columns.items() if mapped.isdisjoint(uses)),
            fields={field.name: self._value(row, heading, field) for heading, field in self._fields.items()},
        )

    def _cells(self, line: SheetLine) -> dict[str, str]:
        pairs = zip(self._survey.headings, line.cells, strict=True)
        return {heading: cell for heading, cell in pairs if self._mapping.uses[heading] != IGNORE}

    def _key(self, line: SheetLine, row: dict[str, str]) -> str:
        if name := self._cell(row, "id"):
            self._ids.setdefault(name, line.label)
            return name
        filled = {heading.casefold(): one_line(cell) for heading, cell in row.items() if cell.strip()}
        digest = hashlib.sha256(msgspec.json.encode(filled, order="sorted")).hexdigest()[:32]
        self._copies[digest] += 1
        return f"{CodedRow.NO_ID}{digest}-{self._copies[digest]}"

    def _check(self, line: SheetLine, row: dict[str, str], name: str) -> None:
        filled = [cell for cell in map(str.strip, line.cells) if cell]
        if filled[0].lower().rstrip(":") in _TOTALS or (len(filled) == 1 and len(self._survey.examples) > 2):
            raise UserError("It looks like a total or a note, and not an event.")
        if len(name) > CodedRow.LONGEST_KEY:
            raise UserError(f"Its id has more than {CodedRow.LONGEST_KEY} characters.")
        if _ROUNDED.fullmatch(name):
            raise UserError(f"A spreadsheet has rounded its id to {name}. Format that column as text, or leave it out.")
        if name and self._ids[name] != line.label:
            raise UserError(f"Its id, {name}, is also that of {self._ids[name]}. Each row needs its own.")
        if (status := self._cell(row, "status").lower()) not in ("", EventRecord.Status.ACCEPTED):
            raise UserError(f"Its status is “{status[:40]}”. If it has been checked, change that to “accepted”.")

    def _cell(self, row: dict[str, str], use: str) -> str:
        """The cell on one line, and blank if it says that it is unknown."""
        cell = one_line(row.get(self._headings.get(use, ""), ""))
        is_namibia = use == "country" and cell == "NA" and max(map(len, self._survey.column(self._headings[use]))) == 2
        return "" if cells.is_unknown(cell) and not is_namibia else cell

    def _parsed(self, row: dict[str, str], use: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(cell) if (cell := self._cell(row, use)) else None
        except UserError as error:
            raise UserError(f"{self._headings[use]}: {error}") from None

    def _order(self, use: str) -> Order | None:
        orders = self._survey.date_orders
        in_file = {orders.get(self._headings.get(other, "")) for other in ("date", "date_end", "published")} - {None}
        shown = orders.get(self._headings.get(use, "")) or (in_file.pop() if len(in_file) == 1 else None)
        return shown or self._mapping.date_order

    def _document(self, row: dict[str, str], name: str) -> Submission:
        published = self._parsed(row, "published", lambda cell: iso_published(cell, lambda: self._order("published")))
        text = row[self._headings["text"]] if self._cell(row, "text") else ""
        title, url = self._cell(row, "title"), self._cell(row, "url")
        return Submission(name, text, title=title, url=url, published=published or "")

    def _type(self, row: dict[str, str]) -> str:
        written = one_line(row.get(self._headings.get("type", ""), ""))  # "Unknown" may be a type
        name = type_name(self._cell(row, "type") or self._cell(row, "category") or self._mapping.usual_type or written)
        if not name:
            raise UserError("It has no type.")
        if len(name) > LONGEST_NAME or not name.isprintable():
            raise UserError(f"Its type is not a name of at most {LONGEST_NAME} characters.")
        return self._codebook.former_types.get(name, name)

    def _date(self, row: dict[str, str]) -> DateRange | None:
        first, last = (self._period(row, use) for use in ("date", "date_end"))
        if year := self._parsed(row, "year", cells.count_in):
            month = self._parsed(row, "month", cells.month_in)
            first = cells.date_of_parts(year, month, self._parsed(row, "day", cells.count_in))
        if not last:
            return first
        if first and first.start and first.start > last.end:
            raise UserError("Its last day comes before its first.")
        return DateRange(first.start if first else None, last.end)

    def _period(self, row: dict[str, str], use: str) -> DateRange | None:
        return self._parsed(row, use, lambda cell: cells.date_in(cell, self._order(use)))

    def _place(self, row: dict[str, str]) -> Place | None:
        name, country = self._cell(row, "place"), self._cell(row, "country")
        areas = [area.strip() for use in _AREAS for area in self._cell(row, use).split(";") if area.strip()]
        lat = self._parsed(row, "lat", lambda cell: cells.degrees_in(cell, 90))
        lon = self._parsed(row, "lon", lambda cell: cells.degrees_in(cell, 180))
        if (lat is None) != (lon is None):
            raise UserError("It has only one of a latitude and a longitude.")
        code = cells.country_in(country) if country else None
        names = [*filter(None, [name]), *areas, *([country] if country and not code else [])]
        if not (names or code or lat is not None):
            return None
        usual: Precision = "town" if name else "province" if areas else "country" if country else "exact"
        precision = _PRECISIONS.get(self._cell(row, "precision").lower(), usual)
        place = Place(next(iter(names), country_name(code) or f"{lat}, {lon}"), tuple(names[1:]), code, lat, lon)
        return place.but(precision=precision) if lat is not None else _geocoded(place, names)

    def _participants(self, row: dict[str, str]) -> tuple[Participant, ...]:
        participants = []
        for role in ROLES:
            for name in filter(None, map(str.strip, self._cell(row, FIELD + role).split(";"))):
                marked: Any = _ATTRIBUTED.fullmatch(name)
                participants.append(Participant(role, marked[1] if marked else name, attribution=marked and marked[2]))
        return tuple(participants)

    def _value(self, row: dict[str, str], heading: str, field: Field) -> Any:
        cell = row.get(heading, "").strip()
        is_listed = cell.casefold() in map(str.casefold, field.choices)
        if not cell or (field.kind != "text" and cells.is_unknown(cell) and not is_listed):
            return None
        try:
            if field.kind == "number":
                return field.checked(cells.number_in(cell, self._survey.decimal_mark(heading)))
            return field.checked(cell, any_choice=True)
        except UserError as error:
            raise UserError(f"{heading}: {error}") from None
        except ValueError as error:
            raise UserError(f"{heading}: {error}.") from None


def _geocoded(place: Place, names: Sequence[str]) -> Place:
    """The place with the index's position, if the index has it in the same country."""
    found = resolve(", ".join(filter(None, [*names, country_name(place.country)])))
    if not found or place.country not in (None, found.country):
        return place
    name = place.name.partition(",")[0].strip()
    if spelling_key(name) != spelling_key(found.name):
        name = place.name  # such as "Camp 4, Sector B", where the commas may be part of the name
    return found.but(name=name, within=place.within or found.within)
