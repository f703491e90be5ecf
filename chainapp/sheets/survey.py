"""What one pass over a spreadsheet shows: its size, its first rows, and how each column is spelled."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from chainapp.errors import UserError
from chainapp.intake.published import Order, order_of
from chainapp.intake.sheets import Layout, SheetLine
from chainapp.sheets.cells import DecimalMark, decimal_mark_shown

SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2_000_000
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])\d\d?([/.-])\d\d?\1\d\d")
_WITH_A_MARK = re.compile(r"[-−+]?[\d\s'’]*[.,][\d.,]+")
_LONGEST_VALUE = 60  # of a date or a number


class SheetSurvey(Struct):
    layout: Layout
    rows: int
    sample: list[SheetLine]
    examples: dict[str, str]  # by heading: the first cell that is filled, if any is
    date_orders: dict[str, Order]  # by heading, where its cells show one
    decimal_marks: dict[str, DecimalMark]  # likewise

    @property
    def headings(self) -> tuple[str, ...]:
        return self.layout.headings

    def column(self, heading: str) -> list[str]:
        """The filled cells of the sample."""
        at = self.headings.index(heading)
        return [cell for line in self.sample if (cell := line.cells[at].strip())]

    def decimal_mark(self, heading: str) -> DecimalMark | None:
        """Semicolons or tabs separate the cells where a comma is the decimal mark, but not only there."""
        if heading in self.decimal_marks or self.layout.separator in ("", ","):
            return self.decimal_marks.get(heading, ".")
        in_file = set(self.decimal_marks.values())
        return in_file.pop() if len(in_file) == 1 else None


def survey_of(layout: Layout, lines: Iterable[SheetLine]) -> SheetSurvey:
    rows, size = 0, 0
    sample: list[SheetLine] = []
    examples: dict[str, str] = {}
    dates, marks = defaultdict(set), defaultdict(set)
    for line in lines:
        rows += 1
        if rows <= SAMPLE_ROWS and size < _SAMPLE_CHARACTERS:
            sample.append(line)
            size += sum(map(len, line.cells))
        for heading, cell in () if line.problem else zip(layout.headings, map(str.strip, line.cells), strict=True):
            if cell and heading not in examples:
                examples[heading] = cell[:200]
            if len(cell) > _LONGEST_VALUE:
                continue
            if _DAY_AND_MONTH.search(cell):
                dates[heading].add(cell)
            elif _WITH_A_MARK.fullmatch(cell) and (mark := decimal_mark_shown(cell)):
                marks[heading].add(mark)
    if not rows:
        raise UserError("It has no rows below its headings.")
    orders = {heading: order for heading, cells in dates.items() if (order := order_of(cells))}
    agreed = {heading: seen.pop() for heading, seen in marks.items() if len(seen) == 1}
    return SheetSurvey(layout, rows, sample, examples, orders, agreed)
