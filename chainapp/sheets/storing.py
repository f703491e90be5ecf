"""Storing a batch of coded rows: new ones as reviewed events, and known ones as updates."""

import hashlib
from typing import Any, Literal

from chainapp.documents.storing import fingerprint, store
from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.models import CodedRow, Document, EventRecord, IdPrefix, Incident, Replay, Report
from chainapp.operations.deleting import delete_document
from chainapp.operations.teaching import LabelImport
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.tracing import Draft, state_of
from chainapp.search.exports.acled import cells_of
from chainapp.sheets.merging import merged, without_evidence
from chainapp.sheets.rows import ParsedRow, RowReader

Outcome = Literal["added", "updated", "unchanged"]
Status = EventRecord.Status
_UNJUDGED = (Status.UNREVIEWED, Status.IGNORED)
_WAITING = (*_UNJUDGED, Status.PROPOSED)


class RowStore:
    """Call it inside a transaction, which has to be rolled back if it raises UserError."""

    def __init__(self, source: str, reader: RowReader, labels: LabelImport) -> None:
        self._source, self._reader, self._labels = source, reader, labels
        self._prefix = IdPrefix.current()

    def store(self, row: ParsedRow) -> tuple[Outcome, int]:
        """Returns what became of the row, and its document."""
        known = CodedRow.objects.filter(key=row.key).first() or self._exported(row)
        record = known and EventRecord.objects.filter(pk=known.event_id).first()
        if known and record:
            return self._update(row, known, record)
        CodedRow.objects.filter(key=row.key).delete()
        return "added", self._add(row)

    def _add(self, row: ParsedRow) -> int:
        draft = _draft(self._document_for(row))
        coded = set(draft.document.coded_rows.values_list("event", flat=True))
        # The row is the desk's word on a text that it may have read already, so it takes the place of that reading.
        draft.records = [one for one in draft.records if one.pk in coded or one.status not in _UNJUDGED]
        alike = (one for one in draft.records if one.pk not in coded and one.value.type == row.event.type)
        if record := next(alike, None):
            record.value = merged(record.value, None, row.event)
        else:
            draft.records.append(record := EventRecord.of(row.event, document=draft.document))
        draft.mark(record, Status.ACCEPTED)
        self._labels.add_changes(draft.document, draft.store())
        CodedRow.objects.create(
            key=row.key,
            document=draft.document,
            event=record,
            cells=row.cells,
            imported=row.event.to_json(),
            text_digest=_digest(row),
        )
        return draft.document.pk

    def _update(self, row: ParsedRow, known: CodedRow, record: EventRecord) -> tuple[Outcome, int]:
        before = Event.from_json(known.imported)
        before = next(iter(current_knowledge().renamed([before])), before)
        event = self._as_stated(row, known, before)
        if not self._reader.has("published"):
            row = row._replace(document=row.document.but(published=record.document.published))
        digest = _digest(row) if self._reader.has("text") else known.text_digest
        has_same_text = digest == known.text_digest and bool(record.document.text)
        if not has_same_text and _is_elsewhere_and_at_another_time(before, event):
            raise UserError(
                f"Its id, {row.key}, is that of an event with another date and place. If it is a new event, give "
                "it a new id. If it is a correction, delete that event's document first."
            )
        cells, imported = known.cells | row.cells, merged(before, None, event)
        if (cells, imported) == (known.cells, before) and (known.pk or record.status not in _WAITING):
            return "unchanged", record.document_id

        draft = _draft(record.document_id)
        record = next(one for one in draft.records if one.pk == record.pk)
        is_rows_own = not (row.key.startswith(self._prefix) or draft.document.runs.exists())
        if is_rows_own and digest != known.text_digest:
            draft, record = self._replace_text(row, draft, record)
        if is_rows_own and len(draft.records) == 1:
            self._describe(row, draft.document)
        record.value = merged(record.value, before, event)
        if record.status in _WAITING:
            draft.mark(record, Status.ACCEPTED)
        self._labels.add_changes(draft.document, draft.store())
        known.document, known.event, known.text_digest = draft.document, record, digest
        known.cells, known.imported = cells, imported.to_json()
        known.save()
        return "updated", draft.document.pk

    def _as_stated(self, row: ParsedRow, known: CodedRow, before: Event) -> Event:
        """The row's event. A file with only some of the columns says nothing of the rest, such as half of a place."""
        event = row.event if self._reader.has("type") else row.event.but(type=before.type)
        if row.cells.keys() < known.cells.keys() and not self._reader.changes_place(known.cells, row.cells):
            return event.but(place=before.place)
        return event

    def _exported(self, row: ParsedRow) -> CodedRow | None:
        """For an id that this desk gave in an export, the row as it would be exported now. It is not saved yet."""
        number = row.key.removeprefix(self._prefix)
        if number == row.key or not (number.isascii() and number.isdigit() and len(number) < 18):
            return None
        if not (incident := Incident.objects.filter(pk=number).first()):
            return None
        counted = EventRecord.objects.filter(report__incident=incident.current(), lead=None)
        if not (record := counted.exclude(status=Status.REJECTED).first()):
            return None
        cells = cells_of(record)
        if (present := cells["event_id_cnty"]) != row.key:
            raise UserError(f"Its event has been merged into {present}. Make the change in that row.")
        stated = {heading: cells.get(heading, "") for heading in row.cells}
        before = self._reader.event(stated) if cells.keys() >= row.cells.keys() else record.value
        return CodedRow(key=row.key, event=record, cells=stated, imported=before.to_json(), text_digest=_digest(row))

    def _document_for(self, row: ParsedRow) -> int:
        """Rows with the same text share a document, since it reports all of their events."""
        source = row.source or self._source
        if row.document.content:
            return store([row.document], source)[0][0].pk
        about = {name: getattr(row.document, name) for name in ("title", "url", "published")}
        defaults = about | {"name": row.document.id, "source": source[:200], "status": Document.Status.PROCESSED}
        return Document.objects.get_or_create(fingerprint=_digest(row), defaults=defaults)[0].pk

    def _replace_text(self, row: ParsedRow, draft: Draft, record: EventRecord) -> tuple[Draft, EventRecord]:
        """Rewrite the row's document or, if either text is another row's too, move its event to the new one."""
        document = draft.document
        if len(draft.records) == 1 and not Document.objects.filter(fingerprint=_digest(row)).exists():
            document.text, document.untranslated_text, document.language = str(row.document.content), "", ""
            document.fingerprint, document.published = _digest(row), row.document.published
            document.save(update_fields=["text", "untranslated_text", "language", "fingerprint", "published"])
            Replay.objects.filter(document=document).delete()
            record.value = without_evidence(record.value)
            return draft, record
        if (target := self._document_for(row)) == document.pk:
            return draft, record
        left: dict[str, Any] = {"event": record.pk, "before": state_of(record), "after": None}
        moved = _draft(target)
        record.document, record.value = moved.document, without_evidence(record.value)
        moved.records.append(record)
        record.save()
        for model in (CodedRow, Report):
            model.objects.filter(event=record).update(document=target)
        if len(draft.records) > 1:
            self._labels.add_changes(document, [left])
        else:
            delete_document(document.pk)
        return moved, record

    def _describe(self, row: ParsedRow, document: Document) -> None:
        about = {name: getattr(row.document, name) for name in ("title", "url") if self._reader.has(name)}
        Document.objects.filter(pk=document.pk).update(**about, source=row.source[:200] or document.source)


def _draft(document: int) -> Draft:
    return Draft(Document.objects.select_for_update().get(pk=document), None)  # type: ignore[arg-type]


def _digest(row: ParsedRow) -> str:
    """The fingerprint of its document. One with no text is the row's alone."""
    return fingerprint(row.document) if row.document.content else hashlib.sha256(f"\0{row.key}".encode()).hexdigest()


def _is_elsewhere_and_at_another_time(one: Event, other: Event) -> bool:
    """Two files that both number their rows from 1 must not overwrite each other."""
    if not (one.date and other.date and one.place and other.place):
        return False
    return one.date != other.date and one.place.name != other.place.name
