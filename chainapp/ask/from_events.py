"""Answers from the events table."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from chainapp.ask.answer_types import AGENTS
from chainapp.ask.archive import DocumentArchive, registered_names
from chainapp.ask.matching import SourcedEvent, fit
from chainapp.ask.question import Question
from chainapp.ask.reply import Answer, Basis, Evidence, Reply, values_of
from chainapp.events import Event
from chainapp.events.comparison import index_key
from chainapp.models import EventRecord
from chainapp.nlp.stems import stems_of
from chainapp.search.filters import EventFilter
from chainapp.search.paging import page_of

MAX_LISTED = 2000  # events behind a list
MAX_ANSWERS = 50
MAX_EVIDENCE = 3  # for one answer of a list
MAX_CITED = 20  # events, for a count
_SEARCHED, _FILTERED = 20, 100  # documents and events that are compared with a description
_MARGIN = 0.8  # of the best fit, below which an event is taken to be another one
_UNREVIEWED = ~Q(status=EventRecord.Status.ACCEPTED)
_SHARPNESS = 25  # so that one event that fits better outweighs several that fit a little worse


class EventMatch(NamedTuple):
    record: EventRecord
    event: Event  # the record's own value, or its incident's
    weight: float


class _Given(NamedTuple):
    weight: float
    value: str
    record: EventRecord


def described(question: Question, archive: DocumentArchive, wanted: EventFilter) -> list[EventMatch]:
    """The events that fit the question's description, best first. `wanted` is as much of it as a filter can say."""
    aliases = archive.aliases_in(question)
    same = {stems_of(alias): [stems_of(other) for other in names] for names in aliases for alias in names}
    idf = {term.word: 0.2 + archive.idf(term.word) for term in question.terms}
    fits = []
    candidates = _candidates(question, [*chain(*aliases)], wanted, archive)
    archive.load(record.document_id for record in candidates)
    for record in candidates:
        report = SourcedEvent(record.value, archive.passages(record.document_id), same)
        fits.append(EventMatch(record, report.event, fit(question, report, idf, archive.knowledge.types)))
    least = _MARGIN * max((match.weight for match in fits), default=0)
    close = [one._replace(weight=math.exp(_SHARPNESS * (one.weight - 1))) for one in fits if one.weight > least]
    close.sort(key=lambda match: (-match.weight, match.record.pk))
    # Other reports may know what this one leaves out, and a toll is as the incident's page has it.
    share = 10 if question.answer_type in ("killed", "wounded") else 0.1
    weights = {_incident(match.record): match.weight * share for match in reversed(close)}
    leads = EventRecord.objects.filter(pk__in=weights, combined__isnull=False)
    return close + [EventMatch(lead, lead.counted_value, weights[lead.pk]) for lead in leads]


def _candidates(
    question: Question, aliases: list[str], wanted: EventFilter, archive: DocumentArchive
) -> set[EventRecord]:
    words = [term.word for term in question.terms]
    documents = {*archive.search(words, _SEARCHED), *archive.search(words + aliases, _SEARCHED)}
    found = set(EventFilter().reports().filter(document__in=documents))
    # Where the words are common, the best documents by search may be of another place and time, or have no event.
    needed = " ".join(term.word for term in question.needed if term.side != "place")
    return found.union(_newest(replace(wanted, type="", q=needed).reports(), _FILTERED))


def listed(question: Question, wanted: EventFilter) -> list[EventMatch]:
    """The filter's newest events, weighted highest where they have just the type, place and days asked for."""

    def weight(record: EventRecord) -> float:
        is_dated = not question.period or bool(record.date_start and record.date_start >= (wanted.since or date.min))
        is_here = not wanted.place or index_key(record.place_name) == index_key(wanted.place)
        return (1.0 if is_dated else 0.5) * (1.0 if record.type == wanted.type else 0.9) * (1.0 if is_here else 0.9)

    matches = [EventMatch(one, one.counted_value, weight(one)) for one in _newest(wanted.events(), MAX_LISTED)]
    return sorted(matches, key=lambda match: -match.weight)


def answers_from(matches: Sequence[EventMatch], question: Question, archive: DocumentArchive) -> list[Answer]:
    """One answer for each value that the events give. Values that an analyst has accepted come first."""
    values = [values_of(match.event, question.answer_type) for match in matches]
    actor = registered_names(value for some in values for value, _ in some if question.answer_type in AGENTS)
    by_value: dict[str, list[_Given]] = defaultdict(list)
    for (record, _, weight), some in zip(matches, values, strict=True):
        for key, (value, worth) in {index_key(actor(one[0])): one for one in reversed(some)}.items():
            by_value[key].append(_Given(weight * worth * _aptness(value, question), value, record))

    def support(given: list[_Given]) -> tuple[bool, float]:
        return any(_is_accepted(one.record) for one in given), sum(one.weight for one in given)

    best = sorted(by_value.values(), key=support, reverse=True)[:MAX_ANSWERS]
    best = [sorted(given, key=lambda one: (not _is_accepted(one.record), -one.weight)) for given in best]
    quoted = [one.record for given in best for one in given[:MAX_EVIDENCE]]
    others = list(EventRecord.objects.filter(lead__in=[record.pk for record in quoted if record.combined]))
    archive.load(record.document_id for record in (*quoted, *others))
    return [_answer(given, others, question, archive) for given in best]


def _aptness(value: str, question: Question) -> float:
    """A weight for an answer: high for an embassy in "Which embassy was bombed?", and low for a mere echo."""
    asked, stems = {term.stem for term in question.terms}, stems_of(value)
    if question.answer_type == "target" and any(term.stem in stems and term.side == "" for term in question.terms):
        return 5.0
    return 0.01 if asked.issuperset(stems) else 1.0


def _answer(given: list[_Given], others: list[EventRecord], question: Question, archive: DocumentArchive) -> Answer:
    reports = {_report_of(one, others, question): one.value for one in given[:MAX_EVIDENCE]}
    cited = [cite(report, question, value, archive) for report, value in reports.items()]
    basis: Basis = "reviewed" if any(map(_is_accepted, reports)) else "unreviewed"
    return Answer(given[0].value, basis, cited, len({_incident(one.record) for one in given}))


def _report_of(given: _Given, others: list[EventRecord], question: Question) -> EventRecord:
    """Of an incident's reports, one that gives the value itself."""
    reports = (given.record, *(one for one in others if one.lead == given.record.pk))
    stating = (one for one in reports if given.value in dict(values_of(one.value, question.answer_type)))
    return next(stating, given.record)


def count(question: Question, wanted: EventFilter, archive: DocumentArchive) -> Reply:
    events = wanted.events()
    total, unreviewed = events.aggregate(every=Count("pk"), unreviewed=Count("pk", filter=_UNREVIEWED)).values()
    cited = _cite_all(_newest(events, MAX_CITED), question, archive)
    answer = Answer(str(total), "unreviewed" if unreviewed else "reviewed", cited, total)
    note = f"{unreviewed:,} of them not yet reviewed." if unreviewed else ""
    return Reply([answer], filter=wanted.params(), note=note)


def total_toll(question: Question, wanted: EventFilter, archive: DocumentArchive) -> Reply:
    events, toll = wanted.events(), question.answer_type
    sums = events.aggregate(
        toll=Sum(toll), stated=Count(toll), unreviewed=Count(toll, filter=_UNREVIEWED), every=Count("pk")
    )
    if not sums["stated"]:
        return Reply()
    # Picked from an index, and only then read.
    worst = events.filter(**{f"{toll}__isnull": False}).order_by(f"-{toll}", "pk").values("pk")[:MAX_CITED]
    cited = _cite_all(list(EventRecord.objects.filter(pk__in=worst).order_by(f"-{toll}", "pk")), question, archive)
    basis: Basis = "unreviewed" if sums["unreviewed"] else "reviewed"
    note = f"The sum over the {sums['stated']:,} of {sums['every']:,} events that state a toll."
    return Reply([Answer(str(sums["toll"]), basis, cited, sums["stated"])], filter=wanted.params(), note=note)


def _cite_all(records: Sequence[EventRecord], question: Question, archive: DocumentArchive) -> list[Evidence]:
    archive.load(record.document_id for record in records)
    return [cite(record, question, "", archive) for record in records]


def cite(record: EventRecord, question: Question, answer: str, archive: DocumentArchive) -> Evidence:
    event, passages = record.value, archive.passages(record.document_id)
    stated = {"date": event.date and event.date.span, "killed": event.killed_span, "wounded": event.wounded_span}
    span = stated.get(question.answer_type)
    number = SourcedEvent(event, passages, {}).sentence_for(question, span.text if span else answer.split(",")[0])
    return archive.evidence(record.document_id, number, record.pk)


def _is_accepted(record: EventRecord) -> bool:
    return record.status == EventRecord.Status.ACCEPTED


def _incident(record: EventRecord) -> int:
    return record.lead or record.pk


def _newest(events: QuerySet[EventRecord], most: int) -> list[EventRecord]:
    return page_of(events, size=most).records
