"""Answering a question: by a query over the events where they can, and otherwise from the documents."""

from collections.abc import Collection
from typing import get_args

import msgspec
from django.db.models import Max
from django.utils import timezone

from chainapp.ask import from_text, multi_hop
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.execution import execute
from chainapp.ask.link_prediction import event_hop
from chainapp.ask.llm_query import written_query
from chainapp.ask.paraphrase import paraphrase
from chainapp.ask.parser.readings import queries_for
from chainapp.ask.query import QueryError, TableQuery
from chainapp.ask.question import Question, checked, parse
from chainapp.ask.ratings import with_ratings
from chainapp.ask.reply import Answer, Basis, Hop, Reply, bare
from chainapp.ask.scope import is_in_scope
from chainapp.ask.selection import select
from chainapp.errors import ServiceError
from chainapp.models import EventRecord
from chainapp.search.filters import EventFilter

MAX_HOPS = 3  # descriptions, one inside another
MAX_BRIDGES = 3  # answers to the inner question that are tried in turn


def ask(typed: str) -> Reply:
    """Answer a question. Raises UserError for one that is empty or too long."""
    typed = checked(typed)
    return with_ratings(typed, _reply(typed, DocumentArchive(), MAX_HOPS))


def parse_for_desk(typed: str, archive: DocumentArchive) -> Question:
    today = timezone.localdate()
    newest = EventRecord.objects.filter(date_end__lte=today).aggregate(newest=Max("date_end"))["newest"]
    return parse(typed, archive.knowledge.types.parents, today, newest)


def _reply(typed: str, archive: DocumentArchive, hops: int) -> Reply:
    question = parse_for_desk(typed, archive)
    nested = multi_hop.split(question) if hops > 1 else None
    if nested and is_in_scope(parse_for_desk(f"{nested.before}them{nested.after}", archive)):
        reply = _in_hops(nested, archive, hops)
        if reply.answers or reply.suggestions:
            return reply
    return _direct(question, archive)


def _direct(question: Question, archive: DocumentArchive, without: Collection[int] = ()) -> Reply:
    written, excuse = None, ""
    try:
        written = written_query(question.text.raw, archive.knowledge, timezone.localdate())
    except ServiceError:
        excuse = "The language model gave no usable query, so the built-in parser read the question."
    try:
        reply = _first_answered([written] if written else queries_for(question), question, archive, without)
    except QueryError as error:
        reply = Reply(note=str(error))
    reply.note = f"{reply.note} {excuse}".strip()
    return reply


def _first_answered(
    queries: list[TableQuery], question: Question, archive: DocumentArchive, without: Collection[int]
) -> Reply:
    """The reply to the first reading that finds an event. Failing that, what the documents say."""
    replies = []
    for query in queries:
        reply, selection = execute(query, question, archive, without)
        replies.append(reply)
        if reply.answers or selection.records != []:
            break
    else:
        query, reply = queries[0], replies[0]
        rejected = EventFilter.from_params({"status": EventRecord.Status.REJECTED}).events()
        if any(select(one, archive, rejected).records for one in queries):
            reply.note = "The only such event on record was rejected by an analyst."
            return reply
    # Where an analyst has checked the event, a reader's guess adds nothing.
    is_checked = any(
        one.status == EventRecord.Status.ACCEPTED and query.field not in one.value.unlabelled
        for one in selection.records or ()
    )
    if not (reply.answers or is_checked) and from_text.can_be_read(query, question):
        reply.answers = from_text.read_answers(question, archive)
        if reply.answers:
            reply.note, reply.filter = "No event records this, so it was read from the documents.", None
    return reply


def _in_hops(nested: multi_hop.Decomposition, archive: DocumentArchive, hops: int) -> Reply:
    """Answer the inner question and then the outer, by recorded links or by the walker's prediction of a group."""
    inner = _reply(nested.inner, archive, hops - 1)
    bridges = [Answer(one.answer, "inferred", [], path=one.path) for one in inner.suggestions] or inner.answers
    for bridge in bridges[:MAX_BRIDGES]:
        question = parse_for_desk(f"{nested.before}{bare(bridge.answer).split(',')[0]}{nested.after}", archive)
        path = bridge.path or _path_to(bridge, "", nested.answer_type)
        own = set(filter(None, [*(one.event for one in bridge.evidence), *(hop.event for hop in path[:1])]))
        reply = _direct(question, archive, own if question.says("else other another also same") else ())
        if reply.answers and reply.query:
            least = "inferred" if bridge.attribution == "suspected" else bridge.basis
            relation = reply.query.field if reply.query.measure == "values" else reply.query.measure
            reply.answers = [
                msgspec.structs.replace(
                    answer,
                    basis=max(answer.basis, least, key=get_args(Basis).index),
                    evidence=answer.evidence + bridge.evidence[:1],
                    path=path + _path_to(answer, f"{nested.answer_type} of", relation),
                )
                for answer in reply.answers
            ]
            reply.query_words = f"{inner.query_words}: {bridge.answer}. Then: {paraphrase(reply.query)}"
            return reply
    return Reply(suggestions=inner.suggestions, note=inner.note)


def _path_to(answer: Answer, came_by: str, relation: str) -> list[Hop]:
    """The hops that lead to an answer, through its first event or sentence."""
    if answer.number is not None or not answer.evidence:
        return []
    source = answer.evidence[0]
    record = EventRecord.objects.filter(pk=source.event).first() if source.event else None
    start = event_hop(came_by, record) if record else Hop(came_by, source.title or source.name, source.document)
    return [start] if relation == "events" else [start, Hop(relation, answer.answer)]
