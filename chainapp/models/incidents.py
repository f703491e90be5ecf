import uuid

from django.db import models
from django.utils import timezone


class Incident(models.Model):
    """One occurrence. One that was merged into another is kept, so that its id still leads there."""

    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="absorbed")
    picks = models.JSONField(default=dict)  # the agent's: a field -> the id of the event whose value it took

    def current(self) -> "Incident":
        incident = self
        while incident.merged_into:
            incident = incident.merged_into
        return incident


class Report(models.Model):
    """An event's place in an incident.

    It outlasts the event, so that a document which is read again keeps its incident. No constraint ties it to the
    event or the document, so that deleting those never waits for grouping: `incidents.settling` clears up after it.
    """

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="reports")
    document = models.ForeignKey("Document", models.DO_NOTHING, db_constraint=False, related_name="+")
    event = models.OneToOneField("EventRecord", models.DO_NOTHING, db_constraint=False)
    # Of the event, to tell which of a new reading's events takes its place.
    type = models.CharField(max_length=60)
    place_name = models.TextField(blank=True)


class Decision(models.Model):
    """What an analyst said of an incident. Like traces, decisions are only ever added."""

    class Action(models.TextChoices):
        MERGE = "merge"
        SPLIT = "split"
        DISMISS = "dismiss"  # a suggestion
        TAKE = "take"  # one report's value for a field
        SET = "set"  # a typed value for a field
        UNDO = "undo"

    key = models.UUIDField(default=uuid.uuid4, unique=True)  # as in Trace
    user = models.ForeignKey("User", models.PROTECT, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    report = models.ForeignKey(Report, models.CASCADE, null=True, related_name="decisions")  # None for SET
    # Of TAKE and SET. A chosen value stays with the incident when a report leaves, and follows it into a merge.
    incident = models.ForeignKey(Incident, models.CASCADE, null=True, related_name="choices")
    # MERGE and SPLIT: {"reports": ids, "from": incident id, "to": incident id}, and for MERGE the "choices" that moved.
    # TAKE and SET: {"field": name, "event": JSON}.
    detail = models.JSONField(default=dict)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    created = models.DateTimeField(default=timezone.now)


class Match(models.Model):
    """Whether two reports tell of one occurrence: the machine's doubt or, with a decision, an analyst's word."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="+")
    other = models.ForeignKey(Report, models.CASCADE, related_name="+")
    chance = models.FloatField()  # 0 or 1 with a decision
    decision = models.ForeignKey(Decision, models.CASCADE, null=True, related_name="matches")


class WebSearch(models.Model):
    """Marks a document for which no more queries are to be sent to SearXNG."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True)


class GroupingLock(models.Model):
    """One row, which is locked by whoever changes an incident."""
