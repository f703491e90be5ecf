"""Answers that the reader finds in the documents, for a question that no event settles."""

from collections.abc import Collection

from django.db.models import Q

from chainapp.ask import reformulation
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.fields import DESCRIPTION
from chainapp.ask.query import TableQuery
from chainapp.ask.question import Question
from chainapp.ask.reader import Reader
from chainapp.ask.reply import Answer
from chainapp.ask.scope import is_in_scope
from chainapp.ask.synthetic_questions import f1
from chainapp.ask.weights import ASKER, live_weights
from chainapp.models import Document, EventRecord
from chainapp.nlp.tokens import word_set, words_of

MAX_TEXT_ANSWERS = 3
_READABLE = (
    DESCRIPTION,
    "type",
    "place",
    "country",
    "date",
    "perpetrator",
    "target",
    "participant",
    "outcome",
    "words",
)
_DOUBT = word_set(
    "suspect suspects suspected alleged allegedly presumed believed blamed blame accused possibly probably"
)


def can_be_read(query: TableQuery, question: Question) -> bool:
    """The reader finds one fact by the words around it. It cannot negate, order or count."""
    is_plain = all(one.field in _READABLE and not one.negated for one in query.filters) and not query.order_by
    is_asked = query.measure == question.answer_type == "events" or (
        query.measure == "values" and _is_same(query, question)
    )
    return is_plain and is_asked and len(question.periods) < 2 and bool(question.needed) and is_in_scope(question)


def _is_same(query: TableQuery, question: Question) -> bool:
    return question.answer_type == query.field or {query.field, question.answer_type} <= {"perpetrator", "organization"}


def read_answers(question: Question, archive: DocumentArchive) -> list[Answer]:
    agent = reformulation.Agent(live_weights(ASKER, reformulation.untrained), Reader(archive))
    supported = [option.reader_answer for option in agent.answer(question) if option.support.is_enough]
    refuted = _refuted({one.document for one in supported})
    answers: dict[object, Answer] = {}
    for one in (one for one in supported if one.document not in refuted):
        passages, source = archive.passages(one.document), archive.evidence(one.document, one.sentence)
        if not all(term.stem in passages.positions for term in question.telling) or question.has_unknown_verb:
            continue
        if question.answer_type == "events":  # no phrase can say what happened
            answers.setdefault(one.document, Answer(source.title or source.text, "text", [source]))
        elif all(f1(one.candidate.answer, other.answer) < 0.6 for other in answers.values()):
            is_agent = question.answer_type in ("perpetrator", "organization")
            is_suspected = is_agent and not _DOUBT.isdisjoint(words_of(source.text))
            words = one.candidate.answer + " (suspected)" * is_suspected
            answers[words] = Answer(words, "text", [source], attribution="suspected" if is_suspected else None)
    return list(answers.values())[:MAX_TEXT_ANSWERS]


def _refuted(documents: Collection[int]) -> set[int]:
    """The documents in which an analyst rejected an event, or found none."""
    empty = Q(review=Document.Review.DONE, events=None)
    found = Document.objects.filter(Q(events__status=EventRecord.Status.REJECTED) | empty, pk__in=documents)
    return set(found.values_list("pk", flat=True))
