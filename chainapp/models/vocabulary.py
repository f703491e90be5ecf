import uuid

from django.db import models


class _InUse(models.Manager["EventType"]):
    def get_queryset(self) -> models.QuerySet["EventType"]:
        return super().get_queryset().filter(is_retired=False)


class EventType(models.Model):
    name = models.CharField(max_length=60, unique=True)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="children")
    description = models.TextField(blank=True)
    position = models.PositiveIntegerField(default=0)  # in the codebook
    is_retired = models.BooleanField(default=False)  # its events keep it, and no more are extracted

    objects = _InUse()
    with_retired = models.Manager()  # noqa: DJ012 (the rule takes it for a field)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class CodebookField(models.Model):
    """A stored `chainapp.events.Field`. With no rows at all, a desk has the built-in fields."""

    name = models.CharField(max_length=60, unique=True)
    position = models.PositiveIntegerField()
    is_retired = models.BooleanField(default=False)
    definition = models.JSONField()  # the other keys of its entry in a codebook's file

    class Meta:
        ordering = ["position"]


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


class FormerTypeName(models.Model):
    """What a type was once called, or a type merged into it. Shipped lists and old models still use such names."""

    name = models.CharField(max_length=60, unique=True)
    type = models.ForeignKey(EventType, models.CASCADE, related_name="former_names")


class TriggerEdit(models.Model):
    """A phrase that the desk has added to a trigger list, or taken out of one that Chainapp ships."""

    type = models.ForeignKey(EventType, models.CASCADE, related_name="trigger_edits")
    language = models.CharField(max_length=3)
    kind = models.CharField(max_length=4, choices=[("verb", "verb"), ("noun", "noun")])
    phrase = models.CharField(max_length=100)
    is_added = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["type", "language", "kind", "phrase"], name="one_edit_a_phrase")]
