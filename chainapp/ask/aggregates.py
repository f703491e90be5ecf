"""Answers that are a number, or a number for each group."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Count, Q

from chainapp.ask.archive import DocumentArchive
from chainapp.ask.citing import cite, reports_of
from chainapp.ask.double_counting import possible_repeats
from chainapp.ask.fields import FIELDS, any_of, mentioning
from chainapp.ask.head_counts import TOLLS, head_count
from chainapp.ask.listing import MAX_EVIDENCE, basis_of, keying, naming
from chainapp.ask.names import NameTest
from chainapp.ask.paraphrase import value_words
from chainapp.ask.query import BY_MEASURE, MAX_ANSWERS, Condition, QueryError, TableQuery
from chainapp.ask.question import Question
from chainapp.ask.reply import SUSPECTED, Answer, Evidence, Reply
from chainapp.ask.selection import FEW, Cell, Selection, is_within
from chainapp.ask.words import cue_for, forms_of
from chainapp.events import Participant
from chainapp.events.comparison import index_key
from chainapp.models import EventRecord
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.filters import EventFilter

MAX_CITED = 20  # events, for one number
_BY_GROUP = ("organization", "perpetrator", "claimant")
_EACH = FIELDS["participant"]  # which reads whole events
MAX_HEAD_COUNTS = 300  # events whose reports are read for one question


@dataclass
class _Group:
    name: str
    cells: list[Cell] = field(default_factory=list)
    number: float | None = None


class Aggregation:
    """One query's measure, over its selection."""

    def __init__(self, query: TableQuery, selection: Selection, question: Question, archive: DocumentArchive) -> None:
        self.query, self.question, self.archive = query, question, archive
        self.selection = _with_people(query, selection) if query.measure == "people" else selection
        self.field = FIELDS[query.field] if query.field else None
        self._stated: dict[int, tuple[int, Evidence]] = self._head_counts() if query.measure == "people" else {}
        self._part = (
            set(self.selection.narrowed(query.part).events.values_list("pk", flat=True)) if query.part else set()
        )

    def reply(self) -> Reply:
        query, groups = self.query, self._groups()
        for group in groups:
            group.number = self._measure(group.cells)
        stated = [group for group in groups if group.number is not None]
        shown = self._ranked(stated)
        cells = list({cell.record.pk: cell for group in groups for cell in group.cells}.values())
        answers = [self._answer(group, MAX_EVIDENCE if query.group_by else MAX_CITED) for group in shown]
        if not answers:
            return Reply(note="No report states that number." if cells and not stated else "No event fits.")
        notes = [*self._coverage(cells), *self._suspicion(cells)]
        if query.limit and query.group_by and (rest := [group for group in stated if group not in shown]):
            following = sorted(rest, key=lambda group: group.number or 0, reverse=not query.ascending)[0]
            notes.insert(0, f"Next is {following.name}, with {_written(following.number, query)}.")
        return Reply(answers, note=" ".join(notes), caution=self._repeats(cells))

    def _groups(self) -> list[_Group]:
        query, selection = self.query, self.selection
        # A share looks at each event's id, and so needs them one by one.
        needed = [*filter(None, [self.field]), *([_EACH] if query.part else [])]
        if not query.group_by:
            return [_Group("", selection.cells(*needed))]
        by = FIELDS[query.group_by]
        if len(listed := query.values_of(by.name)) > 1:  # each as it was named, even if it has no event
            names = [value_words(by.name, value).removeprefix("in ") for value in listed]
            parts = (selection.narrowed([Condition(by.name, (value,))]) for value in listed)
            return [_Group(name, part.cells(*needed)) for name, part in zip(names, parts, strict=True)]
        assert by.read
        selection = selection if selection.records is not None else Selection(selection.events.filter(by.known or Q()))
        given = [(cell, value) for cell in selection.cells(by, *needed) for value in by.read(cell.record)]
        name_of, groups = naming(value for _, value in given), dict[str, _Group]()
        for cell, value in given:
            cells = groups.setdefault(index_key(name := name_of(value)), _Group(name)).cells
            cells += [cell] * (not cells or cells[-1] is not cell)
        return list(groups.values())

    def _amount(self, record: EventRecord) -> float | None:
        """What one event adds to the measure."""
        if self.query.measure == "people":
            return self._stated[record.pk][0] if record.pk in self._stated else None
        if self.query.measure in ("sum", "average"):
            assert self.field
            assert self.field.read
            return next(iter(self.field.read(record)), None)
        return record.pk in self._part if self.query.part else 1

    def _measure(self, cells: Sequence[Cell]) -> float | None:
        measure = self.query.measure
        if measure == "distinct":
            assert self.field
            assert self.field.read
            values = [value for cell in cells for value in self.field.read(cell.record)]
            return len(set(map(keying(values), values)))
        stated = [(amount, cell.size) for cell in cells if (amount := self._amount(cell.record)) is not None]
        total, size = sum(amount * size for amount, size in stated), sum(size for _, size in stated)
        if measure in ("count", "exists"):
            return total
        if not size:
            return None
        return round(total / size * (100 if measure == "share" else 1), 1) if measure in ("share", "average") else total

    def _ranked(self, groups: list[_Group]) -> list[_Group]:
        query = self.query
        groups = [group for group in groups if not query.having or is_within(group.number or 0, query.having)]
        if query.group_by and FIELDS[query.group_by].is_time and query.order_by != BY_MEASURE:
            return sorted(groups, key=lambda group: group.name)[-MAX_ANSWERS:]
        sign = 1 if query.ascending else -1
        groups.sort(key=lambda group: (sign * (group.number or 0), group.name))
        if query.order_by == BY_MEASURE and query.limit and len(groups) > query.limit:
            last = groups[query.limit - 1].number
            groups = [group for rank, group in enumerate(groups) if rank < query.limit or group.number == last]
        return groups[:MAX_ANSWERS]

    def _answer(self, group: _Group, most: int) -> Answer:
        query = self.query
        counted = [cell for cell in group.cells if self._amount(cell.record) is not None]
        cited = sorted(counted, key=lambda cell: -(self._amount(cell.record) or 0))[:most]
        if query.measure == "people":
            evidence = [self._stated[cell.record.pk][1] for cell in cited]
        else:
            reports = reports_of([cell.record.pk for cell in cited])
            self.archive.load(some[0].document_id for some in reports.values())
            evidence = [
                cite(
                    reports[one.pk],
                    query.field,
                    self._amount(one) if query.field else None,
                    self.question,
                    self.archive,
                )
                for one, _ in cited
            ]
        is_checked = all(map(self._has_reviewed_names, (cell.record for cell in counted)))
        # A nought is only as sure as the events that it passed over.
        is_checked &= bool(counted) or not EventFilter().events().exclude(status=EventRecord.Status.ACCEPTED).exists()
        basis = basis_of(cell.record for cell in counted) if is_checked else "unreviewed"
        words = group.name or _written(group.number, query)
        if query.measure == "exists":
            words = "Yes" if group.number else "No"
        size = sum(cell.size for cell in counted)
        is_suspected = size > 0 and self._attributions(counted)["suspected"] == size
        return Answer(
            words + SUSPECTED * (is_suspected and (query.measure == "exists" or query.group_by in _BY_GROUP)),
            "text" if query.measure == "people" else basis,
            evidence,
            size,
            number=group.number,
            attribution="suspected" if is_suspected else None,
        )

    def _has_reviewed_names(self, record: EventRecord) -> bool:
        """An incident is found by the names in all its reports, and only some of those may be reviewed."""
        if not record.combined:
            return True
        return all(any(map(test, record.counted_value.participants)) for test in self._name_tests)

    @cached_property
    def _name_tests(self) -> list[Callable[[Participant], bool]]:
        named = (one for one in self.query.filters if FIELDS[one.field].kind == "names" and not one.negated)
        named = (one for one in named if not FIELDS[one.field].own)  # those are indexed as they are counted
        each = ([NameTest(value) for value in one.values] for one in named if one.values)
        return [lambda who, tests=tests: any(test(who) for test in tests) for tests in each]  # type: ignore[misc]

    def _coverage(self, cells: list[Cell]) -> list[str]:
        """What the number leaves out, and what it is made of."""
        query, notes = self.query, []
        every = sum(cell.size for cell in cells)
        stated = [cell for cell in cells if self._amount(cell.record) is not None]
        if (size := sum(cell.size for cell in stated)) < every:
            notes.append(
                f"Only {size:,} of {every:,} events state the number, so it may be higher."
                if query.measure != "average"
                else f"{size:,} of {every:,} events state the number."
            )
        elif query.measure == "people" and not self.selection.fits:
            notes.append("Only reports that give the number in such words are counted, so it may be higher.")
        if query.field == "casualties" and query.measure == "sum" and not query.group_by:
            dead = sum((cell.record.killed or 0) * cell.size for cell in cells)
            notes.append(
                f"{dead:,} were killed and {sum((cell.record.wounded or 0) * cell.size for cell in cells):,} wounded."
            )
        if query.measure == "share" and not query.group_by:
            notes.append(f"That is {len(self._part):,} of {every:,} events.")
        if waiting := sum(cell.size for cell in stated if cell.record.status != EventRecord.Status.ACCEPTED):
            notes.append(f"{waiting:,} of the events {'is' if waiting == 1 else 'are'} not yet reviewed.")
        return notes

    def _attributions(self, cells: list[Cell]) -> Counter[str | None]:
        """How the events attribute themselves to their groups, if the query turns on the group."""
        query = self.query
        named = (one.field for one in (*query.filters, *query.part) if one.values and not one.negated)
        if {query.group_by, query.field, *named}.isdisjoint(_BY_GROUP):
            return Counter()
        events = (cell.record.counted_value for cell in cells if cell.record.data)
        return Counter(one.attribution for event in events for one in event.named("organization")[:1])

    def _suspicion(self, cells: list[Cell]) -> list[str]:
        """How far a count by group rests on suspicion, or a count of claims on a bare name."""
        if any(one.field == "claimant" and not one.negated for one in self.query.filters):
            events = (cell.record.counted_value for cell in cells if cell.record.data)
            bare = sum(all(one.attribution is None for one in event.named("organization")) for event in events)
            return [f"In {bare:,} of the events the group is named, and no claim is recorded."] * bool(bare)
        suspected = self._attributions(cells)["suspected"]
        return [f"In {suspected:,} of the events the group is only suspected."] * bool(suspected)

    def _repeats(self, cells: list[Cell]) -> str:
        query = self.query
        if query.measure in ("exists", "distinct"):
            return ""
        if self.selection.records is None:
            return (
                f"This may count an occurrence twice: over {FEW:,} events are not checked for reports of the same one."
            )
        sets = possible_repeats([cell.record for cell in cells if self._amount(cell.record) is not None])
        if not sets:
            return ""
        size = sum(map(len, sets))
        words = (
            f"This may count an occurrence more than once: {size:,} of the events may be reports of just {len(sets):,}."
        )
        if query.group_by or query.measure not in ("count", "sum", "people"):
            return words
        amounts = [[self._amount(record) or 0 for record in some] for some in sets]
        least = (self._measure(cells) or 0) - sum(sum(some) - max(some) for some in amounts)
        return f"{words} If so, the answer is {_written(least, query)}."

    def _head_counts(self) -> dict[int, tuple[int, Evidence]]:
        records, query = self.selection.records, self.query
        if records is None or len(records) > MAX_HEAD_COUNTS:
            raise QueryError(f"That would read the reports of over {MAX_HEAD_COUNTS} events. Name a place or a period.")
        reports = reports_of([record.pk for record in records])
        documents = [record.document_id for some in reports.values() for record in some]
        self.archive.load(documents)
        sizes = dict(EventRecord.objects.filter(document__in=documents).values_list("document").annotate(Count("pk")))
        stated = {}
        for lead, some in reports.items():
            for one in some:
                passages = self.archive.passages(one.document_id)
                if found := head_count(one.value, passages, query.who, query.fate, sizes[one.document_id] == 1):
                    stated[lead] = found.number, self.archive.evidence(one.document_id, found.sentence, one.pk)
                    break
        return stated


def _with_people(query: TableQuery, selection: Selection) -> Selection:
    """The events whose reports could state the number."""
    events, head = selection.events, (query.who.split() or [""])[-1]
    if head and not head.startswith(("attacker", "assailant", "perpetrator")):
        events = events.filter(any_of(map(mentioning, forms_of(head))))
    if query.fate in TOLLS:
        events = events.filter(any_of(FIELDS["outcome"].where(toll) for toll in TOLLS[query.fate]))  # type: ignore[misc]
    elif cue := cue_for(query.fate):
        events = events.filter(
            Q(type__in=current_knowledge().types.family(cue.meanings[0])) | any_of(map(mentioning, cue.words[:3]))
        )
    elif query.fate:
        events = events.filter(mentioning(query.fate))
    return Selection(events, selection.fits)


def _written(number: Any, query: TableQuery) -> str:
    return (
        f"{number:g}%" if query.measure == "share" else f"{number:.15g}" if isinstance(number, float) else str(number)
    )
