"""Ratings of answers: analysts' clicks on "right" and "wrong"."""

from collections import Counter

from django.db import transaction
from django.db.models import Q
from msgspec.structs import replace

from chainapp.ask.question import checked
from chainapp.ask.reply import Reply
from chainapp.jobs.queue import enqueue
from chainapp.models import AnswerMark, Document, User

TRAINING_DELAY = 600  # seconds, so that a run of clicks costs one training


@transaction.atomic
def rate(user: User, question: str, answer: str, document: Document | None, is_right: bool, query: str = "") -> None:
    """Store a rating, in place of the user's earlier one. `document` is the answer's first evidence.

    `query` is the reply's query in words.
    """
    question = checked(question)
    changes = {"question": question, "answer": answer, "document": document, "is_right": is_right}
    changes["query_key"] = AnswerMark.key(query or question)
    AnswerMark.objects.update_or_create(
        user=user, question_key=AnswerMark.key(question), answer_key=AnswerMark.key(answer), defaults=changes
    )
    enqueue("train_ask", delay=TRAINING_DELAY)


def ratings_by(user: User, question: str) -> dict[str, bool]:
    ratings = AnswerMark.objects.filter(user=user, question_key=AnswerMark.key(question))
    return dict(ratings.values_list("answer", "is_right"))


def with_ratings(question: str, reply: Reply) -> Reply:
    """Flag the answers that analysts have marked wrong, under any wording of the query, and list values by votes."""
    votes: Counter[str] = Counter()
    asked = Q(question_key=AnswerMark.key(question))
    for one in AnswerMark.objects.filter(asked | Q(query_key=AnswerMark.key(reply.query_words or question))):
        votes[one.answer_key] += 1 if one.is_right else -1
    answers = [(votes[AnswerMark.key(answer.answer)], answer) for answer in reply.answers]
    if not (reply.query and (reply.query.group_by or reply.query.order_by)):
        answers.sort(key=lambda pair: -pair[0])
    reply.answers = [replace(answer, marked_wrong=count < 0) for count, answer in answers]
    return reply
