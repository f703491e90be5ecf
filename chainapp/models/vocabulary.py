import uuid

from django.db import models


class EventType(models.Model):
    name = models.CharField(max_length=60, unique=True)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="children")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class KnowledgeRevision(models.Model):
    """One row, changed whenever the desk's knowledge is, so that each process knows when to load it again."""

    token = models.UUIDField(default=uuid.uuid4)


class Spending(models.Model):
    """What a paid service has cost on one day."""

    service = models.CharField(max_length=60)
    day = models.DateField()
    amount = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["service", "day"], name="one_sum_a_day")]
