"""Importing past coding, for the page and for `teach` alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from django.db import transaction

from chainapp.errors import UserError
from chainapp.events import Codebook, Field, TypeEntry
from chainapp.incidents.coded import separate_coded_rows
from chainapp.intake.rows import plain_name
from chainapp.intake.sheets import Layout, SheetLine, read_sheet
from chainapp.intake.text import one_line
from chainapp.operations.teaching import LabelImport
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.codebook import add_fields, amend
from chainapp.review.vocabulary import admit
from chainapp.sheets.columns import FIELD, KNOWN_HEADINGS
from chainapp.sheets.mapping import ColumnMapping, check_mapping, new_fields, present_use, save_mapping
from chainapp.sheets.rows import ParsedRow, RowReader
from chainapp.sheets.storing import RowStore
from chainapp.sheets.survey import SheetSurvey

BATCH = 50  # rows in one transaction, which on SQLite every edit has to wait for


class BatchResult(NamedTuple):
    counts: Counter[str]  # of rows, by outcome. Those added with no text count as "textless" too
    failures: list[tuple[SheetLine, str]]
    notes: list[str]  # on what was added to the codebook
    documents: set[int]  # that changed


def open_sheet(name: str, data: bytes, sheet: str = "") -> tuple[Layout, Iterator[SheetLine]]:
    own = (plain_name(field.name) for field in current_knowledge().codebook.own_fields)
    return read_sheet(name, data, KNOWN_HEADINGS.union(own) - {""}, sheet)


@transaction.atomic
def adopt_mapping(mapping: ColumnMapping, survey: SheetSurvey) -> tuple[ColumnMapping, list[str]]:
    """Make the fields that a mapping asks for, and save it. Returns it with those fields, and a note of them."""
    codebook = current_knowledge().codebook
    check_mapping(mapping, codebook)
    fields = {heading: _seeded(field, survey.examples.get(heading, ""))
              for heading, field in new_fields(mapping, codebook).items()}  # fmt: skip
    if fields:
        add_fields(list(fields.values()))
    mapping = mapping.but(uses=mapping.uses | {heading: FIELD + field.name for heading, field in fields.items()})
    save_mapping(mapping)
    listed = ", ".join(f"{field.name} ({field.kind})" for field in fields.values())
    return mapping, [f"New fields: {listed}."] if fields else []


def in_batches(lines: Iterable[SheetLine]) -> Iterator[list[SheetLine]]:
    remaining = iter(lines)
    while batch := list(islice(remaining, BATCH)):
        yield batch


class CodingImport:
    """The rows of one file, in order, under a mapping that has been adopted."""

    def __init__(self, name: str, survey: SheetSurvey, mapping: ColumnMapping, labels: LabelImport) -> None:
        codebook = current_knowledge().codebook
        mapping = mapping.but(uses={heading: present_use(use, codebook) for heading, use in mapping.uses.items()})
        self.reader = RowReader(survey, mapping, codebook)
        self._store = RowStore(name, self.reader, labels)

    def read(self, lines: Sequence[SheetLine]) -> list[ParsedRow | tuple[SheetLine, str]]:
        """Each row, or its line and what is wrong with it. It needs no transaction."""
        return [self._read(line) for line in lines]

    @transaction.atomic
    def store(self, rows: Sequence[ParsedRow | tuple[SheetLine, str]]) -> BatchResult:
        result = BatchResult(Counter(), [], [], set())
        for row in rows:
            if not isinstance(row, ParsedRow):
                result.failures.append(row)
                continue
            try:
                with transaction.atomic():
                    notes = _add_type(row, current_knowledge().codebook)
                    (event,), admitted = admit([row.event])
                    outcome, document = self._store.store(row._replace(event=event))
            except UserError as error:
                result.failures.append((row.line, str(error)))
                continue
            result.counts.update([outcome])
            result.counts.update(["textless"] if outcome == "added" and not row.document.content else [])
            result.notes.extend([*notes, *admitted])
            result.documents.update([document] if outcome != "unchanged" else [])
        result.counts["failed"] = len(result.failures)
        transaction.on_commit(lambda: separate_coded_rows(result.documents))
        return result

    def _read(self, line: SheetLine) -> ParsedRow | tuple[SheetLine, str]:
        try:
            return self.reader.read(line)
        except UserError as error:
            return line, str(error)


def _seeded(field: Field, example: str) -> Field:
    """A choice cannot be without choices. The rest are added as rows have them."""
    if field.kind != "choice":
        return field
    return field.but(choices=(one_line(example),)) if example else field.but(kind="text")


def _add_type(row: ParsedRow, codebook: Codebook) -> list[str]:
    """Add a new type under the parent that its row gives."""
    name, parent = row.event.type, codebook.former_types.get(row.parent_type, row.parent_type)
    known = codebook.taxonomy.parents
    if name in known or parent in ("", name):
        return []
    added = (*([] if parent in known else [TypeEntry(parent)]), TypeEntry(name, parent))
    amend(lambda stored: stored.but(types=(*stored.types, *added)))
    return [f"New type: {name}, under {parent}."]
