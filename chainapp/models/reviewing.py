from django.db import models
from django.utils import timezone


class Comment(models.Model):
    MAX_LENGTH = 5000

    key = models.UUIDField(unique=True)  # as for a trace
    document = models.ForeignKey("Document", models.CASCADE, related_name="comments")
    user = models.ForeignKey("User", models.PROTECT, related_name="comments")
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now)


class ReviewRules(models.Model):
    """One row, for the whole desk."""

    second_approval = models.BooleanField(default=False)

    @classmethod
    def current(cls) -> "ReviewRules":
        return cls.objects.filter(pk=1).first() or cls(pk=1)
