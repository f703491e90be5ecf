from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Work that is owed. The row is deleted when the work is done."""

    kind = models.CharField(max_length=30)
    key = models.CharField(max_length=100, blank=True)  # what to work on, such as a document's id
    # When it may next be claimed: a claim moves this to the end of its lease. None once it is set aside.
    due = models.DateTimeField(null=True, default=timezone.now)
    claim = models.UUIDField(null=True, db_index=True)
    asked_again = models.BooleanField(default=False)  # since it was claimed, so it has to run once more
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_job_a_subject")]
        indexes = [models.Index(fields=["kind", "due"])]
