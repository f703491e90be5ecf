"""The formats that have one row for each event."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from typing import Any

import msgspec

from chainapp.search.exports.columns import Cell, rows
from chainapp.search.exports.field_columns import desk_columns
from chainapp.search.filters import EventFilter

ROWS_IN_A_SHEET = 1_048_575  # all that Excel opens, below the heading
_NEGATIVE_NUMBER = re.compile(r"-[0-9]*[.,]?[0-9]+")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(wanted: EventFilter) -> Iterator[bytes]:
    columns = desk_columns()
    yield from _csv_chunks(map(_csv_cell, row) for row in chain([list[Cell](columns)], rows(wanted, columns)))


def csv_lines(headings: Sequence[str], cells: Iterable[Sequence[str]]) -> Iterator[bytes]:
    """A file of cells as they were imported, where a negative number is a string too."""
    lines = chain([headings], cells)
    return _csv_chunks([cell if _NEGATIVE_NUMBER.fullmatch(cell) else _csv_cell(cell) for cell in row] for row in lines)


def _csv_chunks(lines: Iterator[Iterable[Cell]]) -> Iterator[bytes]:
    while batch := list(islice(lines, 200)):
        text = io.StringIO()
        csv.writer(text).writerows(batch)
        yield text.getvalue().encode()


def _csv_cell(value: Cell) -> Cell:
    if isinstance(value, bool):
        return str(value).lower()
    # A spreadsheet would run it. The apostrophe is how spreadsheets themselves mark text.
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value


def write_xlsx(wanted: EventFilter) -> Iterator[bytes]:
    """Write an Excel workbook. It is a zip file, so it is built on disk and then sent."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def new_sheet() -> Any:
        sheet = workbook.create_sheet("Events")
        sheet.freeze_panes = "A2"
        for letter in "DE":  # a date in a column that is too narrow shows as ####
            sheet.column_dimensions[letter].width = 12
        sheet.append([cell(heading, sheet) for heading in columns])
        return sheet

    def cell(value: Cell, sheet: Any) -> Any:
        if isinstance(value, date) and value.year < 1900:  # before Excel's calendar begins
            return value.isoformat()
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        words = ILLEGAL_CHARACTERS_RE.sub(" ", value).replace("\ufffe", " ").replace("\uffff", " ")
        if not words.startswith(("=", "#")):
            return words  # much quicker than a cell of its own
        text = WriteOnlyCell(sheet, words)
        text.data_type = "s"  # and not a formula or an error
        return text

    workbook, columns = Workbook(write_only=True), desk_columns()
    sheet = new_sheet()
    for number, row in enumerate(rows(wanted, columns)):
        if number and number % ROWS_IN_A_SHEET == 0:
            sheet = new_sheet()
        sheet.append([cell(value, sheet) for value in row])
    with tempfile.TemporaryFile() as file:
        workbook.save(file)
        file.seek(0)
        yield from iter(lambda: file.read(io.DEFAULT_BUFFER_SIZE), b"")


def write_geojson(wanted: EventFilter) -> Iterator[bytes]:
    columns = desk_columns()
    yield b'{"type": "FeatureCollection", "features": ['
    for number, row in enumerate(rows(wanted, columns)):
        properties = dict(zip(columns, row, strict=True))
        coordinates = [properties["lon"], properties["lat"]]
        geometry = None if None in coordinates else {"type": "Point", "coordinates": coordinates}
        feature = {"type": "Feature", "id": properties["id"], "geometry": geometry, "properties": properties}
        yield (b",\n" if number else b"\n") + msgspec.json.encode(feature)
    yield b"\n]}\n"
