"""Answers from the events table."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Count, F, QuerySet, Sum

from chainapp.ask.archive import Archive, registered_names
from chainapp.ask.matching import Report, fit
from chainapp.ask.question import Question
from chainapp.ask.reply import Answer, Basis, Evidence, Reply, values_of
from chainapp.ask.wants import AGENTS
from chainapp.ask.words import stems_of
from chainapp.finding.filters import EventFilter
from chainapp.finding.mentions import name_key
from chainapp.models import EventRecord

MOST_LISTED = 2000  # events behind a list
MOST_ANSWERS = 50
MOST_EVIDENCE = 3  # for one answer of a list
MOST_CITED = 20  # events, for a count
_SEARCHED, _FILTERED = 30, 150  # documents and events that are compared with a description
_MARGIN = 0.8  # of the best fit, below which an event is taken to be another one
_SHARPNESS = 25  # so that one event that fits better outweighs several that fit a little worse


class Match(NamedTuple):
    record: EventRecord
    weight: float


def described(question: Question, archive: Archive, wanted: EventFilter) -> list[Match]:
    """The events that fit the question's description, best first. `wanted` is as much of it as a filter can say."""
    words = [term.word for term in question.terms]
    aliases = archive.aliases_in(question.text)
    documents = archive.search([*words, *(alias for names in aliases for alias in names)], _SEARCHED)
    live = EventRecord.objects.exclude(status=EventRecord.Status.REJECTED)
    records = {record.pk: record for record in live.filter(document__in=documents)}
    # Where the words are common, the best documents by search may not be those of the right place and time.
    narrowed = replace(wanted, type="", q=" ".join(t.word for t in question.needed if t.side != "place"))
    if wanted.place or wanted.country or question.period or wanted.actor:
        records |= {record.pk: record for record in _newest(narrowed.events())[:_FILTERED]}
    rarity = {word: 0.2 + archive.rarity(word) for word in words}
    same = {stems_of(alias): [stems_of(other) for other in names] for names in aliases for alias in names}
    fits = [
        Match(
            record,
            fit(
                question,
                Report(record.value, archive.passages(record.document_id), same),
                rarity,
                archive.knowledge.types,
            ),
        )
        for record in records.values()
    ]
    least = _MARGIN * max((match.weight for match in fits), default=0)
    close = [Match(record, math.exp(_SHARPNESS * (weight - 1))) for record, weight in fits if weight > least]
    return sorted(close, key=lambda match: (-match.weight, match.record.pk))


def listed(question: Question, wanted: EventFilter) -> list[Match]:
    """The filter's newest events. Those of just the type and days that were asked for weigh most."""

    def weight(record: EventRecord) -> float:
        is_dated = not question.period or bool(
            record.date_start and record.date_start >= (wanted.since or record.date_start)
        )
        is_here = not wanted.place or name_key(record.place_name) == name_key(wanted.place)
        return (1.0 if is_dated else 0.5) * (1.0 if record.type == wanted.type else 0.9) * (1.0 if is_here else 0.9)

    matches = [Match(record, weight(record)) for record in _newest(wanted.events())[:MOST_LISTED]]
    return sorted(matches, key=lambda match: -match.weight)


def answers_from(matches: Sequence[Match], question: Question, archive: Archive) -> list[Answer]:
    """Each value that the events give. Those that an analyst has accepted come first."""
    asked = {term.stem for term in question.terms if term.side == "agent" or question.wants not in AGENTS}
    givers: dict[str, list[tuple[float, str, EventRecord]]] = defaultdict(list)
    values = [values_of(record.value, question.wants) for record, _ in matches]
    actor = registered_names(value for some in values for value, _ in some if question.wants in AGENTS)
    for (record, weight), some in zip(matches, values, strict=True):
        for key, (value, worth) in {name_key(actor(one[0])): one for one in reversed(some)}.items():
            is_echo = set(stems_of(value)) <= asked
            givers[key].append((weight * worth * (0.01 if is_echo else 1), value, record))

    def support(given: list[tuple[float, str, EventRecord]]) -> tuple[bool, float]:
        return _basis([record for *_, record in given]) == "reviewed", sum(weight for weight, *_ in given)

    answers = []
    for given in sorted(givers.values(), key=support, reverse=True)[:MOST_ANSWERS]:
        given.sort(key=lambda one: (one[2].status != EventRecord.Status.ACCEPTED, -one[0]))
        records, value = [record for *_, record in given], given[0][1]
        cited = [cite(record, question, value, archive) for record in records[:MOST_EVIDENCE]]
        answers.append(Answer(value, _basis(records), cited, len(records)))
    return answers


def count(question: Question, wanted: EventFilter, archive: Archive) -> Reply:
    events = wanted.events()
    total = events.count()
    unreviewed = events.exclude(status=EventRecord.Status.ACCEPTED).count() if total else 0
    cited = [cite(record, question, "", archive) for record in _newest(events)[:MOST_CITED]]
    answer = Answer(str(total), "unreviewed" if unreviewed else "reviewed", cited, total)
    note = f"{unreviewed:,} of them not yet reviewed." if unreviewed else ""
    return Reply([answer], filter=wanted.params(), note=note)


def total_toll(question: Question, wanted: EventFilter, archive: Archive) -> Reply:
    events = wanted.events()
    sums = events.aggregate(toll=Sum(question.wants), stated=Count(question.wants), every=Count("pk"))
    if not sums["stated"]:
        return Reply()
    stating = events.filter(**{f"{question.wants}__isnull": False})
    basis: Basis = "unreviewed" if stating.exclude(status=EventRecord.Status.ACCEPTED).exists() else "reviewed"
    cited = [
        cite(record, question, "", archive) for record in stating.order_by(f"-{question.wants}", "pk")[:MOST_CITED]
    ]
    note = f"The sum over the {sums['stated']:,} of {sums['every']:,} events that state a toll."
    return Reply([Answer(str(sums["toll"]), basis, cited, sums["stated"])], filter=wanted.params(), note=note)


def cite(record: EventRecord, question: Question, answer: str, archive: Archive) -> Evidence:
    event, passages = record.value, archive.passages(record.document_id)
    stated = {"date": event.date and event.date.span, "killed": event.killed_span, "wounded": event.wounded_span}
    span = stated.get(question.wants)
    number = Report(event, passages, {}).sentence_for(question, span.text if span else answer.split(",")[0])
    return archive.evidence(record.document_id, number, record.pk)


def _basis(records: Sequence[EventRecord]) -> Basis:
    return "reviewed" if any(record.status == EventRecord.Status.ACCEPTED for record in records) else "unreviewed"


def _newest(events: QuerySet[EventRecord]) -> QuerySet[EventRecord]:
    return events.order_by(F("date_end").desc(nulls_last=True), "-pk")
