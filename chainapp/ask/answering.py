"""Answering a question: from the events where they can, and otherwise from the documents."""

from collections.abc import Collection
from dataclasses import replace
from typing import get_args

import msgspec
from django.db.models import Max
from django.utils import timezone

from chainapp.ask import from_events, multi_hop, reformulation
from chainapp.ask.answer_types import AGENTS
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.from_events import EventMatch
from chainapp.ask.question import Question, checked, parse
from chainapp.ask.ratings import in_marked_order
from chainapp.ask.reader import Reader
from chainapp.ask.reply import Answer, Basis, Hop, Reply
from chainapp.ask.scope import is_in_scope
from chainapp.ask.suggesting import event_hop, suggestions_for
from chainapp.ask.synthetic_questions import f1
from chainapp.ask.table import filter_for
from chainapp.ask.weights import ASKER, live_weights
from chainapp.ask.words import listed_stems
from chainapp.models import EventRecord
from chainapp.nlp.stems import stem
from chainapp.search.filters import EventFilter

MOST_HOPS = 3  # descriptions, one inside another
MOST_BRIDGES = 3  # answers to the inner question that are tried in turn
MOST_READ = 3  # answers from the text
_SCOPE = "Events record who did what to whom, where, when, with what, and how many were killed or wounded."


def ask(typed: str) -> Reply:
    """Raises UserError for a question that is empty or too long."""
    typed = checked(typed)
    reply = _reply(typed, DocumentArchive(), MOST_HOPS)
    reply.answers = in_marked_order(typed, reply.answers)
    return reply


def understood(typed: str, archive: DocumentArchive) -> Question:
    today = timezone.localdate()
    newest = EventRecord.objects.filter(date_end__lte=today).aggregate(newest=Max("date_end"))["newest"]
    return parse(typed, archive.knowledge.types.parents, today, newest)


def _reply(typed: str, archive: DocumentArchive, hops: int) -> Reply:
    question = understood(typed, archive)
    nested = multi_hop.split(question) if hops > 1 else None
    if nested and is_in_scope(understood(f"{nested.before}them{nested.after}", archive)):
        return _in_hops(nested, archive, hops)
    return _direct(question, archive)


def _direct(question: Question, archive: DocumentArchive, without: Collection[int] = ()) -> Reply:
    if not is_in_scope(question):
        return Reply(note=_SCOPE)
    wanted, unplaced = filter_for(question, archive.knowledge.types)
    words = [term.word for term in unplaced if term in question.needed and term.required]
    # "Floods" are the natural disasters whose documents have that word.
    narrow = [word for word in words if stem(word) in listed_stems("narrow cues")]
    wanted, words = _with_words(wanted, narrow), [word for word in words if word not in narrow]
    if question.wants == "count":
        return _counted(question, wanted, words, archive)
    if question.wants in ("killed", "wounded") and not words and question.is_general:
        return from_events.total_toll(question, wanted, archive)
    if not words and (wanted != EventFilter() or not question.terms):
        matches = [match for match in from_events.listed(question, wanted) if match.record.pk not in without]
        if reply := _from_matches(matches, question, archive):
            is_cut = len(matches) == from_events.MOST_LISTED
            reply.filter, reply.note = wanted.params(), f"From the newest {len(matches):,} events." * is_cut
            return reply
    matches = [match for match in from_events.described(question, archive, wanted) if match.record.pk not in without]
    reply = _from_matches(matches, question, archive) or _unanswered(matches, question)
    # Where an analyst has checked the event, a reader's guess adds nothing.
    if question.needed and not any(_is_checked(match, question) for match in matches):
        reply.answers = _with_readings(reply.answers, question, archive)
        reply.note = "" if reply.answers else reply.note
    return reply


def _with_words(wanted: EventFilter, words: list[str]) -> EventFilter:
    return replace(wanted, q=" ".join([wanted.q, *words]).strip())


def _is_checked(match: EventMatch, question: Question) -> bool:
    return match.record.status == EventRecord.Status.ACCEPTED and question.wants not in match.event.unlabelled


def _counted(question: Question, wanted: EventFilter, words: list[str], archive: DocumentArchive) -> Reply:
    """Words that are no known place or actor are looked for in the documents. None there is not a count of 0."""
    reply = from_events.count(question, _with_words(wanted, words), archive)
    if words:
        reply.note = f"These are the events of documents that mention “{' '.join(words)}”. {reply.note}".strip()
    is_unheard_of = words or not replace(wanted, type="", since=None, until=None, q="").events().exists()
    return Reply(filter=reply.filter, note="No event fits.") if is_unheard_of and not reply.answers[0].events else reply


def _from_matches(matches: list[EventMatch], question: Question, archive: DocumentArchive) -> Reply | None:
    if not (answers := from_events.answers_from(matches, question, archive)):
        return None
    is_unclaimed = question.wants in AGENTS and not any(match.event.named("organization") for match in matches)
    return Reply(answers, suggestions_for(matches[0].record) if is_unclaimed else [])


def _unanswered(matches: list[EventMatch], question: Question) -> Reply:
    if not matches:
        return Reply()
    suggestions = suggestions_for(matches[0].record) if question.wants in AGENTS else []
    return Reply(suggestions=suggestions, note="The event is on record, but that part of it is not.")


def _with_readings(answers: list[Answer], question: Question, archive: DocumentArchive) -> list[Answer]:
    if question.wants == "events" and answers:
        return answers
    agent = reformulation.Agent(live_weights(ASKER, reformulation.untrained), Reader(archive))
    read = [
        Answer(option.answer, "text", [archive.evidence(option.reading.document, option.reading.sentence)])
        for option in agent.answer(question)
        if option.support.is_enough
    ][:MOST_READ]
    if question.wants == "events":
        return _as_reports(read)
    return answers + [one for one in read if all(f1(one.answer, other.answer) < 0.6 for other in answers)]


def _as_reports(read: list[Answer]) -> list[Answer]:
    """No phrase says what happened. Each document does, by its headline or else its best sentence."""
    reports: dict[int, Answer] = {}
    for source in (source for answer in read for source in answer.evidence):
        reports.setdefault(source.document, Answer(source.title or source.text, "text", [source]))
    return list(reports.values())


def _in_hops(nested: multi_hop.Nesting, archive: DocumentArchive, hops: int) -> Reply:
    """Recorded links are followed where there are any, and the walker supplies a missing group."""
    inner = _reply(nested.inner, archive, hops - 1)
    bridges = [Answer(one.answer, "inferred", [], path=one.path) for one in inner.suggestions] or inner.answers
    for bridge in bridges[:MOST_BRIDGES]:
        question = understood(f"{nested.before}{bridge.answer.split(',')[0]}{nested.after}", archive)
        path = bridge.path or _path_to(bridge, "", nested.wants)
        own = set(filter(None, [*(one.event for one in bridge.evidence), *(hop.event for hop in path[:1])]))
        reply = _direct(question, archive, own if question.says("else other another also same") else ())
        if reply.answers:
            reply.answers = [
                msgspec.structs.replace(
                    answer,
                    basis=max(answer.basis, bridge.basis, key=get_args(Basis).index),
                    evidence=answer.evidence + bridge.evidence[:1],
                    path=path + _path_to(answer, f"{nested.wants} of", question.wants),
                )
                for answer in reply.answers
            ]
            return reply
    return Reply(suggestions=inner.suggestions, note=inner.note)


def _path_to(answer: Answer, came_by: str, relation: str) -> list[Hop]:
    """Through the answer's first event or sentence."""
    if relation == "count" or not answer.evidence:
        return []
    source = answer.evidence[0]
    record = EventRecord.objects.filter(pk=source.event).first() if source.event else None
    start = event_hop(came_by, record) if record else Hop(came_by, source.title or source.name, source.document)
    return [start] if relation == "events" else [start, Hop(relation, answer.answer)]
