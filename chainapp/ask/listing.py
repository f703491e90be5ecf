"""Answers that list events, or the values that they have in a field."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import Q

from chainapp.ask.archive import DocumentArchive, registered_names
from chainapp.ask.citing import cite, reports_of
from chainapp.ask.fields import FIELDS
from chainapp.ask.query import MAX_ANSWERS, TableQuery
from chainapp.ask.question import Question
from chainapp.ask.reply import Answer, Basis, Reply, event_answer, name_answer
from chainapp.ask.selection import Cell, Selection, sort_key
from chainapp.ask.words import KILLING, WOUNDING
from chainapp.events import Participant
from chainapp.events.comparison import index_key
from chainapp.models import EventRecord
from chainapp.nlp.stems import stems_of
from chainapp.nlp.tolls import find_tolls
from chainapp.search.paging import page_of

_FATES = {KILLING: "killed", WOUNDING: "wounded", "kidnapping": "kidnapped"}
MAX_LISTED = 50  # events
MAX_EVIDENCE = 3  # for one answer of several


def list_events(query: TableQuery, selection: Selection, question: Question, archive: DocumentArchive) -> Reply:
    records = selection.records
    if records is None:
        records, total = page_of(selection.events, size=MAX_LISTED).records, selection.events.count()
    else:
        total = len(records)
    records = _in_order(records, query, selection)[: max(query.limit or 0, MAX_LISTED)]
    reports = reports_of([record.pk for record in records])
    archive.load(some[0].document_id for some in reports.values())
    answers = [
        Answer(
            event_answer(one.counted_value), basis_of([one]), [cite(reports[one.pk], "", None, question, archive)], 1
        )
        for one in records
    ]
    return Reply(answers, note=f"These are {len(records)} of {total:,} events." * (total > len(records)))


def list_values(query: TableQuery, selection: Selection, question: Question, archive: DocumentArchive) -> Reply:
    """One answer for each value, the best supported first."""
    field = FIELDS[query.field]
    assert field.read
    cells = (
        selection if selection.records is not None else Selection(selection.events.filter(field.known or Q()))
    ).cells(field)
    given = [
        (cell, value)
        for cell in cells
        for value in _apt(field.read(cell.record), cell.record, query, question, archive)
    ]
    key_of = keying(value for _, value in given)
    by_value: dict[Any, list[tuple[Cell, Any]]] = defaultdict(list)
    for cell, value in given:
        # Two events that each killed five are two answers, and a suspicion is not a claim.
        is_suspected = isinstance(value, Participant) and value.attribution == "suspected"
        by_value[
            cell.record.pk if field.kind == "number" else (key_of(value), is_suspected and bool(selection.fits))
        ].append((cell, value))

    def weight(cell: Cell) -> float:
        return cell.size * selection.fits.get(cell.record.pk, 1)

    def support(some: list[tuple[Cell, Any]]) -> tuple[bool, float]:
        return any(_is_accepted(cell.record) for cell, _ in some), _precision(field.name, some[0][1]) * sum(
            weight(cell) for cell, _ in some
        )

    best = sorted(by_value.values(), key=support, reverse=True)[:MAX_ANSWERS]
    best = [
        sorted(some, key=lambda one: (_is_doubtful(one[1]), not _is_accepted(one[0].record), -weight(one[0])))
        for some in best
    ]
    reports = reports_of({cell.record.pk for some in best for cell, _ in some[:MAX_EVIDENCE]})
    archive.load(record.document_id for some in reports.values() for record in some)
    answers = []
    for some in best:
        (first, value), events = some[0], {cell.record.pk: cell.size for cell, _ in some}
        evidence = [
            cite(reports[cell.record.pk], field.name, one, question, archive) for cell, one in some[:MAX_EVIDENCE]
        ]
        is_name = isinstance(value, Participant)
        answers.append(
            Answer(
                name_answer(value) if is_name else str(value),
                basis_of([first.record]),
                list(dict.fromkeys(evidence)),
                sum(events.values()),
                attribution=value.attribution if is_name else None,
            )
        )
    return Reply(answers, note=f"These are {len(best)} of {len(by_value):,}." * (len(by_value) > len(best)))


def naming(values: Iterable[Any]) -> Callable[[Any], str]:
    """A function from each of these values to its name, as the register has it now and not as it was stored."""
    registered = registered_names(value.name for value in values if isinstance(value, Participant))
    return lambda value: registered(value.name) if isinstance(value, Participant) else str(value)


def keying(values: Iterable[Any]) -> Callable[[Any], str]:
    """A function from each of these values to a key that is equal for spellings and aliases of one name."""
    name_of = naming(values)
    return lambda value: index_key(name_of(value))


def basis_of(records: Iterable[EventRecord]) -> Basis:
    return "reviewed" if all(map(_is_accepted, records)) else "unreviewed"


def _is_accepted(record: EventRecord) -> bool:
    return record.status == EventRecord.Status.ACCEPTED


def _precision(name: str, value: Any) -> float:
    """A weight that puts a town before a bare country, and a day before a range."""
    if name == "place":
        return 1 if "," in value else 0.1
    return 1 if name != "date" or " " not in value else 0.2 if value.startswith("on or before") else 0.5


def _is_doubtful(value: Any) -> bool:
    return isinstance(value, Participant) and value.attribution == "suspected"


def _in_order(records: list[EventRecord], query: TableQuery, selection: Selection) -> list[EventRecord]:
    by = FIELDS[query.order_by or "date"]
    known = [record for record in records if sort_key(by, record) is not None]
    known.sort(key=lambda record: sort_key(by, record), reverse=not query.ascending)
    ordered = known + [record for record in records if sort_key(by, record) is None]
    return ordered if query.order_by else sorted(ordered, key=lambda record: -selection.fits.get(record.pk, 1))


def _apt(
    values: Iterable[Any], record: EventRecord, query: TableQuery, question: Question, archive: DocumentArchive
) -> list[Any]:
    """Of an event's victims and targets, those that the question means."""
    values = list(values)
    if query.field == "target":  # "Which embassy was bombed?"
        asked = {term.stem for term in question.terms if term.side == "" and not term.is_name}
        return [one for one in values if asked.intersection(stems_of(one.name))] or values
    fate = _FATES.get(question.cues[0][1].meanings[0]) if question.cues else None
    if query.field != "victim" or not fate:
        return values
    # "Who was killed?" does not mean the driver who was wounded, nor "who was kidnapped?" the guard who was killed.
    tolls = [toll for toll in find_tolls(archive.passages(record.document_id).text, "en") if toll.people]

    def fates(one: Participant) -> set[str]:
        head = stems_of(one.name)[-1:]
        told = {str(toll.kind) for toll in tolls if toll.people and stems_of(toll.people.text)[-1:] == head}
        return told or ({"killed"} if one.role == "victim" and record.type == "assassination" else set())

    is_told = any(fate in fates(one) for one in values) and record.type == "assassination"
    return [one for one in values if fate in fates(one) or not (fates(one) or is_told)]
