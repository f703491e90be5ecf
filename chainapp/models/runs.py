import msgspec
from django.db import models
from django.utils import timezone

from chainapp.chain.episode import Step
from chainapp.events import Event


class Run(models.Model):
    """One passage of a document through a chain."""

    document = models.ForeignKey("Document", models.CASCADE, related_name="runs")
    policy_version = models.PositiveIntegerField(default=0)  # 0 is the expert chain, where every desk starts
    chain = models.TextField()  # the actions, between spaces
    step_data = models.JSONField()
    cpu_ms = models.FloatField()
    price = models.FloatField(default=0)
    stopped = models.BooleanField(default=True)  # False when the budget ran out first
    created = models.DateTimeField(default=timezone.now)

    @property
    def steps(self) -> list[Step]:
        return msgspec.convert(self.step_data, list[Step])


class Extraction(models.Model):
    """What a run said. It is never changed."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="extractions")
    service = models.CharField(max_length=100, blank=True)  # the extractor
    chain = models.TextField(blank=True)  # a second reading's differs from its run's
    # False for a second reading, which is offered to the analyst as the other of two to pick from.
    shown = models.BooleanField(default=True)
    event_data = models.JSONField()

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(map(Event.from_json, self.event_data))
