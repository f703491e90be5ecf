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
from chainapp.ask.link_prediction import event_hop, suggestions_for
from chainapp.ask.question import Question, checked, parse
from chainapp.ask.ratings import in_rated_order
from chainapp.ask.reader import Reader
from chainapp.ask.reply import Answer, Basis, Hop, Reply
from chainapp.ask.scope import is_in_scope
from chainapp.ask.synthetic_questions import f1
from chainapp.ask.table import filter_for
from chainapp.ask.weights import ASKER, live_weights
from chainapp.ask.words import listed_stems
from chainapp.models import EventRecord
from chainapp.nlp.stems import stem
from chainapp.search.filters import EventFilter

MAX_HOPS = 3  # descriptions, one inside another
MAX_BRIDGES = 3  # answers to the inner question that are tried in turn
MAX_TEXT_ANSWERS = 3  # answers from the text
_SCOPE = "Events record who did what to whom, where, when, with what, and how many were killed or wounded."


def ask(typed: str) -> Reply:
    """Answer a question. Raises UserError for one that is empty or too long."""
    typed = checked(typed)
    reply = _reply(typed, DocumentArchive(), MAX_HOPS)
    reply.answers = in_rated_order(typed, reply.answers)
    return reply


def parse_for_desk(typed: str, archive: DocumentArchive) -> Question:
    today = timezone.localdate()
    newest = EventRecord.objects.filter(date_end__lte=today).aggregate(newest=Max("date_end"))["newest"]
    return parse(typed, archive.knowledge.types.parents, today, newest)


def _reply(typed: str, archive: DocumentArchive, hops: int) -> Reply:
    question = parse_for_desk(typed, archive)
    nested = multi_hop.split(question) if hops > 1 else None
    if nested and is_in_scope(parse_for_desk(f"{nested.before}them{nested.after}", archive)):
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
    if question.answer_type == "count":
        return _counted(question, wanted, words, archive)
    if question.answer_type in ("killed", "wounded") and not words and question.is_general:
        return from_events.total_toll(question, wanted, archive)
    if not words and (wanted != EventFilter() or not question.terms):
        matches = [match for match in from_events.listed(question, wanted) if match.record.pk not in without]
        if reply := _from_matches(matches, question, archive):
            is_cut = len(matches) == from_events.MAX_LISTED
            reply.filter, reply.note = wanted.params(), f"From the newest {len(matches):,} events." * is_cut
            return reply
    matches = [match for match in from_events.described(question, archive, wanted) if match.record.pk not in without]
    reply = _from_matches(matches, question, archive) or _unanswered(matches, question)
    # Where an analyst has checked the event, a reader's guess adds nothing.
    if question.needed and not any(_is_checked(match, question) for match in matches):
        reply.answers = _with_text_answers(reply.answers, question, archive)
        reply.note = "" if reply.answers else reply.note
    return reply


def _with_words(wanted: EventFilter, words: list[str]) -> EventFilter:
    return replace(wanted, q=" ".join([wanted.q, *words]).strip())


def _is_checked(match: EventMatch, question: Question) -> bool:
    return match.record.status == EventRecord.Status.ACCEPTED and question.answer_type not in match.event.unlabelled


def _counted(question: Question, wanted: EventFilter, words: list[str], archive: DocumentArchive) -> Reply:
    """Answer a count. Unknown words are searched for in the documents, and no match there is not a count of 0."""
    reply = from_events.count(question, _with_words(wanted, words), archive)
    if words:
        reply.note = f"These are the events of documents that mention “{' '.join(words)}”. {reply.note}".strip()
    is_unheard_of = words or not replace(wanted, type="", since=None, until=None, q="").events().exists()
    return Reply(filter=reply.filter, note="No event fits.") if is_unheard_of and not reply.answers[0].events else reply


def _from_matches(matches: list[EventMatch], question: Question, archive: DocumentArchive) -> Reply | None:
    if not (answers := from_events.answers_from(matches, question, archive)):
        return None
    is_unclaimed = question.answer_type in AGENTS and not any(match.event.named("organization") for match in matches)
    return Reply(answers, suggestions_for(matches[0].record) if is_unclaimed else [])


def _unanswered(matches: list[EventMatch], question: Question) -> Reply:
    if not matches:
        return Reply()
    suggestions = suggestions_for(matches[0].record) if question.answer_type in AGENTS else []
    return Reply(suggestions=suggestions, note="The event is on record, but that part of it is not.")


def _with_text_answers(answers: list[Answer], question: Question, archive: DocumentArchive) -> list[Answer]:
    if question.answer_type == "events" and answers:
        return answers
    agent = reformulation.Agent(live_weights(ASKER, reformulation.untrained), Reader(archive))
    read = [
        Answer(option.answer, "text", [archive.evidence(option.reader_answer.document, option.reader_answer.sentence)])
        for option in agent.answer(question)
        if option.support.is_enough
    ][:MAX_TEXT_ANSWERS]
    if question.answer_type == "events":
        return _as_reports(read)
    return answers + [one for one in read if all(f1(one.answer, other.answer) < 0.6 for other in answers)]


def _as_reports(read: list[Answer]) -> list[Answer]:
    """Answer "what happened?" with each document's headline or else its best sentence, since no phrase can."""
    reports: dict[int, Answer] = {}
    for source in (source for answer in read for source in answer.evidence):
        reports.setdefault(source.document, Answer(source.title or source.text, "text", [source]))
    return list(reports.values())


def _in_hops(nested: multi_hop.Decomposition, archive: DocumentArchive, hops: int) -> Reply:
    """Answer the inner question and then the outer, by recorded links or by the walker's prediction of a group."""
    inner = _reply(nested.inner, archive, hops - 1)
    bridges = [Answer(one.answer, "inferred", [], path=one.path) for one in inner.suggestions] or inner.answers
    for bridge in bridges[:MAX_BRIDGES]:
        question = parse_for_desk(f"{nested.before}{bridge.answer.split(',')[0]}{nested.after}", archive)
        path = bridge.path or _path_to(bridge, "", nested.answer_type)
        own = set(filter(None, [*(one.event for one in bridge.evidence), *(hop.event for hop in path[:1])]))
        reply = _direct(question, archive, own if question.says("else other another also same") else ())
        if reply.answers:
            reply.answers = [
                msgspec.structs.replace(
                    answer,
                    basis=max(answer.basis, bridge.basis, key=get_args(Basis).index),
                    evidence=answer.evidence + bridge.evidence[:1],
                    path=path + _path_to(answer, f"{nested.answer_type} of", question.answer_type),
                )
                for answer in reply.answers
            ]
            return reply
    return Reply(suggestions=inner.suggestions, note=inner.note)


def _path_to(answer: Answer, came_by: str, relation: str) -> list[Hop]:
    """The hops that lead to an answer, through its first event or sentence."""
    if relation == "count" or not answer.evidence:
        return []
    source = answer.evidence[0]
    record = EventRecord.objects.filter(pk=source.event).first() if source.event else None
    start = event_hop(came_by, record) if record else Hop(came_by, source.title or source.name, source.document)
    return [start] if relation == "events" else [start, Hop(relation, answer.answer)]
