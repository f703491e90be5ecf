"""Ratings of answers: analysts' clicks on "right" and "wrong"."""

from collections import Counter

from django.db import transaction

from chainapp.ask.question import checked
from chainapp.ask.reply import Answer
from chainapp.jobs.queue import enqueue
from chainapp.models import AnswerMark, Document, User

TRAINING_DELAY = 600  # seconds, so that a run of clicks costs one training


@transaction.atomic
def rate(user: User, question: str, answer: str, document: Document | None, is_right: bool) -> None:
    """Store a rating, in place of the user's earlier one. `document` is the answer's first evidence."""
    question = checked(question)
    changes = {"question": question, "answer": answer, "document": document, "is_right": is_right}
    AnswerMark.objects.update_or_create(
        user=user, question_key=AnswerMark.key(question), answer_key=AnswerMark.key(answer), defaults=changes
    )
    enqueue("train_ask", delay=TRAINING_DELAY)


def ratings_by(user: User, question: str) -> dict[str, bool]:
    ratings = AnswerMark.objects.filter(user=user, question_key=AnswerMark.key(question))
    return dict(ratings.values_list("answer", "is_right"))


def in_rated_order(question: str, answers: list[Answer]) -> list[Answer]:
    """Sort answers by their ratings for the same question, which count at once: right first, and wrong last."""
    votes: Counter[str] = Counter()
    for one in AnswerMark.objects.filter(question_key=AnswerMark.key(question)):
        votes[one.answer_key] += 1 if one.is_right else -1
    return sorted(answers, key=lambda answer: -votes[AnswerMark.key(answer.answer)])
