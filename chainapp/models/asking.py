import hashlib

from django.db import models

from chainapp.events.comparison import spelling_key


class AnswerMark(models.Model):
    """One analyst's word on whether an answer to a question is right."""

    user = models.ForeignKey("User", models.CASCADE, related_name="+")
    # The answer's words come from it, so the mark goes when it does.
    document = models.ForeignKey("Document", models.CASCADE, null=True, related_name="+")
    question = models.TextField()
    answer = models.TextField()
    question_key = models.CharField(max_length=64)
    query_key = models.CharField(max_length=64, blank=True, db_index=True)  # shared by other wordings of the question
    answer_key = models.CharField(max_length=64)
    is_right = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question_key", "answer_key", "user"], name="one_mark_each")]

    @staticmethod
    def key(words: str) -> str:
        """The same whatever the letter case and punctuation, and short enough for an index."""
        return hashlib.sha256(spelling_key(words).encode()).hexdigest()
