"""An uploaded spreadsheet: its preview, and the jobs that import it and learn from it."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

import msgspec
from django.db import transaction
from django.utils import timezone

from chainapp.intake.text import storable
from chainapp.jobs.queue import enqueue
from chainapp.models import FailedRow, SheetImport, Trace
from chainapp.operations.teaching import LabelImport
from chainapp.search.exports.tables import csv_lines
from chainapp.sheets.columns import PROBLEM_HEADING
from chainapp.sheets.importing import BatchResult, CodingImport, adopt_mapping, in_batches, open_sheet
from chainapp.sheets.mapping import ColumnMapping
from chainapp.sheets.survey import SheetSurvey, survey_of

Status = SheetImport.Status

TURN_SECONDS = 120  # after which an import lets other slow work have a turn
DRAFTS_KEPT = timedelta(days=7)
_MOST_NOTES = 100


def upload(name: str, data: bytes) -> SheetImport:
    name = storable(name)
    survey = survey_of(*open_sheet(name, data))
    SheetImport.objects.filter(status=Status.DRAFT, created__lt=timezone.now() - DRAFTS_KEPT).only("pk").delete()
    return SheetImport.objects.create(name=name, content=data, survey=msgspec.to_builtins(survey), rows=survey.rows)


def choose_sheet(draft: SheetImport, title: str) -> None:
    survey = survey_of(*open_sheet(draft.name, bytes(draft.content), title))
    drafts = SheetImport.objects.filter(pk=draft.pk, status=Status.DRAFT)
    drafts.update(survey=msgspec.to_builtins(survey), rows=survey.rows)


def stored_survey(sheet_import: SheetImport) -> SheetSurvey:
    return msgspec.convert(sheet_import.survey, SheetSurvey)


@transaction.atomic
def start(pk: int, mapping: ColumnMapping) -> None:
    """Queue a draft. A second click does nothing."""
    if draft := SheetImport.objects.select_for_update().defer("content").filter(pk=pk, status=Status.DRAFT).first():
        mapping, draft.notes = adopt_mapping(mapping, stored_survey(draft))
        draft.mapping, draft.status = msgspec.to_builtins(mapping), Status.IMPORTING
        draft.save(update_fields=["mapping", "notes", "status"])
        enqueue("import_sheet", [pk])


@transaction.atomic
def resume(pk: int) -> None:
    if SheetImport.objects.filter(pk=pk, status=Status.FAILED).update(status=Status.IMPORTING, error=""):
        enqueue("import_sheet", [pk])


@transaction.atomic
def remove(sheet_import: SheetImport) -> None:
    """Delete an import, which stops it. Its rows stay, and are learned from."""
    if sheet_import.status in (Status.IMPORTING, Status.FAILED):
        enqueue("learn_sheets", [sheet_import.created.isoformat()])
    sheet_import.delete()


def import_sheets(keys: Sequence[str]) -> None:
    """Go on from where each import has got to. Its position is stored with each batch, so no row counts twice."""
    for sheet_import in SheetImport.objects.filter(pk__in=keys, status=Status.IMPORTING):
        if not _import_some(sheet_import):
            enqueue("import_sheet", [sheet_import.pk])
            continue
        survey = msgspec.structs.replace(stored_survey(sheet_import), sample=[], examples={})
        with transaction.atomic():
            finished = SheetImport.objects.filter(pk=sheet_import.pk)
            finished.update(status=Status.LEARNING, content=b"", survey=msgspec.to_builtins(survey))
            enqueue("learn_sheets", [sheet_import.created.isoformat()])


def learn_from_sheets(keys: Sequence[str]) -> None:
    """Each key is the moment of an import's traces, which outlast an import that was stopped."""
    moments, labels = list(map(datetime.fromisoformat, keys)), LabelImport()
    taught = Trace.objects.filter(action=Trace.Action.TEACH, created__in=moments)
    labels.include(taught.values_list("document", flat=True))
    labels.learn()
    SheetImport.objects.filter(created__in=moments, status=Status.LEARNING).update(status=Status.DONE)


def import_failed(key: str, cause: str) -> None:
    SheetImport.objects.filter(pk=int(key), status=Status.IMPORTING).update(status=Status.FAILED, error=cause)


def learning_failed(key: str, cause: str) -> None:
    learning = SheetImport.objects.filter(created=datetime.fromisoformat(key), status=Status.LEARNING)
    learning.update(status=Status.DONE, error=cause)


def failed_rows_file(sheet_import: SheetImport) -> Iterator[bytes]:
    """The rows as a CSV file that can be corrected and imported, with the cause in a first column."""
    headings = stored_survey(sheet_import).headings
    earlier = headings.index(PROBLEM_HEADING) if PROBLEM_HEADING in headings else None

    def fresh(cells: Sequence[str]) -> list[str]:
        return [cell for at, cell in enumerate(cells) if at != earlier]

    rows = sheet_import.failed_rows.order_by("pk").iterator(200)
    lines = ([f"{row.label}: {row.cause}", *fresh(row.cells)] for row in rows)
    return csv_lines([PROBLEM_HEADING, *fresh(headings)], lines)


def _import_some(sheet_import: SheetImport) -> bool:
    """Import for one turn. Returns whether there is nothing left to do."""
    survey, mapping = stored_survey(sheet_import), msgspec.convert(sheet_import.mapping, ColumnMapping)
    _, lines = open_sheet(sheet_import.name, bytes(sheet_import.content), next(iter(survey.layout.sheets), ""))
    coding = CodingImport(sheet_import.name, survey, mapping, LabelImport(sheet_import.created))
    for line in islice(lines, sheet_import.position):
        coding.reader.skip(line)
    deadline = time.monotonic() + TURN_SECONDS
    for batch in in_batches(lines):
        rows = coding.read(batch)
        with transaction.atomic():
            # It may have been stopped, or taken up by another worker after this one's lease ran out.
            own = SheetImport.objects.filter(pk=sheet_import.pk, position=sheet_import.position)
            if not own.update(position=sheet_import.position + len(batch)):
                return False
            sheet_import.position += len(batch)
            _record(sheet_import, coding.store(rows))
        if time.monotonic() > deadline:
            return False
    return True


def _record(sheet_import: SheetImport, result: BatchResult) -> None:
    FailedRow.objects.bulk_create(
        FailedRow(sheet_import=sheet_import, label=line.label, cells=line.cells, cause=cause)
        for line, cause in result.failures
    )
    sheet_import.counts = dict(Counter(sheet_import.counts) + result.counts)
    sheet_import.notes = list(dict.fromkeys([*sheet_import.notes, *result.notes]))[:_MOST_NOTES]
    sheet_import.save(update_fields=["counts", "notes"])
