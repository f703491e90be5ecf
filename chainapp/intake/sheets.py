"""A CSV file or a workbook as headings and rows of text, whatever its columns hold."""

import csv
import datetime
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from chainapp.errors import UserError
from chainapp.intake import media
from chainapp.intake.confinement import read_safely
from chainapp.intake.decoding import decode_file
from chainapp.intake.limits import (
    COLLECTION_BYTES,
    COLUMNS,
    LINES,
    TEXT_CHARACTERS,
    check_count,
    check_lines,
    check_size,
)
from chainapp.intake.office import sheet_rows, worksheets
from chainapp.intake.rows import plain_name
from chainapp.intake.tables import Rows, csv_rows
from chainapp.intake.text import one_line, storable

SUFFIXES = (*media.SUFFIXES[media.CSV], *media.SUFFIXES[media.XLSX])
_TOP_ROWS = 40  # among which the header is looked for
_LONGEST_HEADING = 100
_MARKED_AS_TEXT = re.compile(r"'(?=\s*[=+\-@＝＋－＠])")  # as exports write what a spreadsheet would run


class Layout(NamedTuple):
    headings: tuple[str, ...]  # unique, and never blank
    separator: str = ""  # of a CSV file
    sheets: tuple[str, ...] = ()  # of a workbook: those that are read, which all have these headings
    other_sheets: tuple[str, ...] = ()


class SheetLine(NamedTuple):
    label: str  # where it is, such as "row 12"
    cells: list[str]  # at least one for each heading
    problem: str = ""


class _HeaderRow(NamedTuple):
    """Ordered by how likely it is to head the table that is wanted."""

    known: int
    aligned: int  # the rows below it that are as wide
    width: int
    number: int
    headings: tuple[str, ...]


def read_sheet(name: str, data: bytes, known: Collection[str], sheet: str = "") -> tuple[Layout, Iterator[SheetLine]]:
    """Open a file of rows. `known` are plain names of likely headings, which tell the header from a title."""
    check_size(len(data), COLLECTION_BYTES)
    kind = media.media_type_of(name, data)
    if kind not in (media.CSV, media.XLSX):
        raise UserError("It is not a spreadsheet. Save it as CSV or XLSX.")
    items = iter(read_safely(kind, _read_csv if kind == media.CSV else _read_xlsx, data, frozenset(known), sheet))
    return next(items), items


def _read_csv(data: bytes, known: frozenset[str], _: str) -> Iterator[Any]:
    check_lines(data, LINES)
    text = decode_file(data)
    csv.field_size_limit(TEXT_CHARACTERS)
    separator, header = _best({one: _header(partial(csv_rows, text, one), known) for one in ",;\t|"})
    yield Layout(header.headings, separator)
    yield from _lines(header, partial(csv_rows, text, separator), "")


def _read_xlsx(data: bytes, known: frozenset[str], wanted: str) -> Iterator[Any]:
    with worksheets(data) as sheets:
        readers = {sheet.title: partial(sheet_rows, sheet) for sheet in sheets}
        headers = {title: header for title, rows in readers.items() if (header := _header(rows, known))}
        _, best = _best({wanted: headers[wanted]} if wanted in headers else dict(headers))
        alike = tuple(title for title, header in headers.items() if header.headings == best.headings)
        yield Layout(best.headings, "", alike, tuple(title for title in headers if title not in alike))
        for title in alike:
            yield from _lines(headers[title], readers[title], f"{title}, " if len(alike) > 1 else "")


def _best(headers: dict[str, _HeaderRow | None]) -> tuple[str, _HeaderRow]:
    found = [(key, header) for key, header in headers.items() if header]
    if not found:
        raise UserError("It has no row of headings.")
    return max(found, key=lambda pair: pair[1][:3])


def _header(rows: Rows, known: frozenset[str]) -> _HeaderRow | None:
    """The row with the most known headings. With none, the first that is nearly as full as any."""
    top = {number: list(map(_text, cells)) for number, cells in islice(rows(), _TOP_ROWS) if isinstance(cells, list)}
    filled = {number: sum(map(_is_filled, cells)) for number, cells in top.items()}
    widest = max(filled.values(), default=0)
    wide = [number for number, count in filled.items() if count > widest / 2]
    if not wide:
        return None
    matches = {at: len(known.intersection(plain_name(cell[:_LONGEST_HEADING]) for cell in top[at])) for at in wide}
    number = max(wide, key=lambda at: (matches[at] if matches[at] > 1 else 0, -at))
    check_count(len(top[number]), COLUMNS, "columns")
    aligned = sum(at > number and len(top[at]) == len(top[number]) > 1 for at in wide)
    return _HeaderRow(matches[number], aligned, filled[number], number, _headings(top[number]))


def _headings(cells: list[str]) -> tuple[str, ...]:
    headings: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, cell in enumerate(cells, 1):
        heading = written = one_line(cell)[:_LONGEST_HEADING] or f"Column {position}"
        while heading in headings:
            seen[written] += 1
            heading = f"{written} ({seen[written] + 1})"
        headings[heading] = None
    return tuple(headings)


def _lines(header: _HeaderRow, rows: Rows, sheet: str) -> Iterator[SheetLine]:
    width = len(header.headings)
    for number, read in islice(rows(), header.number, None):
        label = f"{sheet}row {number}"
        if isinstance(read, UserError):
            yield SheetLine(label, [""] * width, str(read))
            continue
        cells = [*map(_text, read), *[""] * (width - len(read))]
        if any(map(_is_filled, cells[width:])):
            yield SheetLine(label, cells, "It has more cells than the header. Put text with a separator in quotes.")
        elif any(map(_is_filled, cells)) and not _is_header_again(cells[:width], header.headings):
            yield SheetLine(label, cells[:width])


def _is_header_again(cells: list[str], headings: tuple[str, ...]) -> bool:
    """Tables that were pasted together repeat their header."""
    return _headings(cells[:2]) == headings[:2] and _headings(cells) == headings


def _is_filled(cell: str) -> bool:
    return bool(cell.strip())


def _text(cell: object) -> str:
    """A cell as a CSV file would have it."""
    if isinstance(cell, str):
        return storable(cell[1:] if _MARKED_AS_TEXT.match(cell) else cell)
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return f"{cell:.15g}"  # all the digits that a spreadsheet shows
    return "" if cell is None else str(cell)
