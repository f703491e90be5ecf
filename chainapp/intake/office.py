"""Office files, which are XML in a ZIP file, and the rows of a workbook."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any
from zipfile import ZipFile, ZipInfo

from chainapp.errors import UserError
from chainapp.intake.limits import (
    COLUMNS,
    MEGABYTE,
    ROWS,
    SPARE_TAGS,
    TAGS_A_PACKED_BYTE,
    UNPACKED_BYTES,
    UNPACKED_RATIO,
    check_count,
    check_size,
)


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:  # a broken archive can raise almost anything, from zipfile, zlib or the XML parser
        raise UserError(f"It is damaged, or is not {kind} file ({type(error).__name__}).") from None


def check_unpacked(archive: ZipFile, parts: list[ZipInfo], most_bytes: int) -> None:
    """Refuse a file whose parts unpack to too much. Counting tags takes far less time than parsing them."""
    check_size(sum(part.file_size for part in parts), most_bytes, "Unpacked, it")
    spare = SPARE_TAGS
    for part in parts:
        with archive.open(part) as file:
            tags = sum(chunk.count(b"<") for chunk in iter(partial(file.read, MEGABYTE), b""))
        spare -= max(tags - TAGS_A_PACKED_BYTE * part.compress_size, 0)
        if spare < 0:
            raise UserError(f"Unpacked, it has more than the limit of {TAGS_A_PACKED_BYTE} tags for each of its bytes.")


@contextmanager
def worksheets(data: bytes) -> Iterator[list[Any]]:
    """The sheets that a person would see. openpyxl refuses XML entities because defusedxml is installed."""
    from openpyxl import load_workbook

    with refusing_damage("an XLSX"), ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
        check_unpacked(archive, archive.infolist(), max(UNPACKED_BYTES, UNPACKED_RATIO * len(data)))
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        yield [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def sheet_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    from openpyxl.utils.escape import unescape

    with refusing_damage("an XLSX"):
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut the sheet short
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            check_count(number, ROWS, "rows")
            cells, beyond = row[:COLUMNS], row[COLUMNS:]  # one formatted cell makes a row 16,384 wide
            check_count(len(row) if beyond.count(None) < len(beyond) else 0, COLUMNS, "columns")
            yield number, [unescape(cell) if isinstance(cell, str) and "_x" in cell else cell for cell in cells]
