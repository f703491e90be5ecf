"""CSV files and workbooks, with a document in each row."""

import csv
import logging
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple, NoReturn

from chainapp.errors import UserError
from chainapp.intake import gtd
from chainapp.intake.decoding import decode_file
from chainapp.intake.limits import COLUMNS, LINE_CHARACTERS, LINES, TEXT_CHARACTERS, check_count, check_lines
from chainapp.intake.markup import without_markup
from chainapp.intake.office import sheet_rows, worksheets
from chainapp.intake.published import Order, order_of
from chainapp.intake.rows import (
    ANY_COLUMNS,
    FIELD_NAMES,
    ChosenColumns,
    Reading,
    Unreadable,
    field_of,
    plain_name,
    submission_of,
)
from chainapp.intake.text import LINE
from chainapp.intake.typography import whole_words

logger = logging.getLogger(__name__)

# Starts again from the top at each call. It gives each row's number, and its cells or what is wrong with it.
Rows = Callable[[], Iterator[tuple[int, list[Any] | UserError]]]
_ROWS_ABOVE_HEADER = 30
_KNOWN_NAMES = {name for names in FIELD_NAMES.values() for name in names}
_NO_HEADER = (
    "No column is headed text, body, content or summary, so it is not clear where the documents are. Name the "
    "column: on the page under the files, or with --text-column."
)


class _Header(NamedTuple):
    """A candidate header row, ordered by how likely it is to be one and not a title that happens to say "Summary"."""

    known: int
    width: int
    earliness: int
    names: list[str]  # with any chosen column under the name of its field
    written: list[str]


def read_csv(name: str, data: bytes, labelled: bool, columns: ChosenColumns = ANY_COLUMNS) -> Iterator[Reading]:
    check_lines(data, LINES)
    text = decode_file(data)
    csv.field_size_limit(TEXT_CHARACTERS)
    readings = [partial(csv_rows, text, separator) for separator in ",;\t|"]
    headed = [(header, rows) for rows in readings if (header := _header(rows, columns))]
    if not headed:
        _refuse_headless(columns)
    header, rows = max(headed, key=lambda pair: pair[0])
    columns.check(header.names)
    yield from _documents(name, header, rows, labelled)


def read_xlsx(name: str, data: bytes, labelled: bool, columns: ChosenColumns = ANY_COLUMNS) -> Iterator[Reading]:
    with worksheets(data) as sheets:
        readings = {sheet.title: partial(sheet_rows, sheet) for sheet in sheets}
        headers = {title: header for title, rows in readings.items() if (header := _header(rows, columns))}
        if not headers:
            _refuse_headless(columns)
        # Beside a real table, a sheet with one column headed "Notes" is only notes.
        tables = {title: header for title, header in headers.items() if header.width > 1 or "text" in header.names}
        for title, header in (tables or headers).items():
            columns.check(header.names)
            yield from _documents(f"{name}:{title}" if len(tables) > 1 else name, header, readings[title], labelled)


def _refuse_headless(columns: ChosenColumns) -> NoReturn:
    columns.check(["published"])
    raise UserError(_NO_HEADER)


def _lines(text: str) -> Iterator[str]:
    for match in re.finditer(LINE, text):
        check_count(match.end() - match.start(), LINE_CHARACTERS, "characters in one line")
        yield match[0]


def csv_rows(text: str, separator: str) -> Iterator[tuple[int, list[Any] | UserError]]:
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    while True:
        number += 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield number, UserError(f"Its quotation marks do not pair up, or a cell is too long ({error}).")


def _header(rows: Rows, columns: ChosenColumns) -> _Header | None:
    candidates = []
    for number, cells in islice(rows(), _ROWS_ABOVE_HEADER):
        written = [] if isinstance(cells, UserError) else _names(cells)
        names = columns.renamed(written)
        if set(names).intersection(FIELD_NAMES["text"]):
            known, width = len(_KNOWN_NAMES.intersection(names)), sum(map(bool, written))
            candidates.append(_Header(known, width, -number, names, written))
    return max(candidates, default=None)


def _names(cells: list[Any]) -> list[str]:
    return ["" if _is_blank(cell) else plain_name(str(cell)[:100]) for cell in cells]


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _records(header: _Header, rows: Rows) -> Iterator[tuple[int, Mapping[str, Any] | UserError]]:
    names, blank_row = header.names, dict.fromkeys(header.names)
    for number, cells in islice(rows(), -header.earliness, None):
        if isinstance(cells, UserError):
            yield number, cells
        elif not all(map(_is_blank, cells[len(names) :])):
            yield number, UserError("It has more cells than the header. Put text with a separator in quotation marks.")
        elif not all(map(_is_blank, cells)) and _names(cells[:3]) != header.written[:3]:  # as in pasted tables
            yield number, blank_row | dict(zip(names, cells, strict=False))


def _cell_text(cell: str) -> str:
    return whole_words(without_markup(cell))


def _documents(name: str, header: _Header, rows: Rows, labelled: bool) -> Iterator[Reading]:
    @cache
    def date_order() -> Order | None:
        return order_of(field_of(row, "published") for _, row in _records(header, rows) if isinstance(row, Mapping))

    check_count(header.width, COLUMNS, "columns")
    if repeated := [known for known in sorted(_KNOWN_NAMES) if header.names.count(known) > 1]:
        raise UserError(f"Two of its columns are headed {repeated[0]}. Rename one of them.")
    is_gtd, without_summary = gtd.COLUMNS.issubset(header.names), 0
    for number, row in _records(header, rows):
        try:
            if isinstance(row, UserError):
                raise row
            if not is_gtd:
                yield submission_of(row, f"{name}:{number}", date_order, _cell_text)
            elif _is_blank(row["summary"]):
                without_summary += 1  # usual before 1998, and no fault in the file
            else:
                yield gtd.submission_of(row, f"{name}:{number}", labelled)
        except UserError as error:
            yield Unreadable(f"{name}, row {number}", str(error))
    if without_summary:
        logger.warning("%s: left out %d of its rows, which have no summary.", name, without_summary)
