import uuid

from django.db import models
from django.utils import timezone


class Trace(models.Model):
    """One thing that an analyst did. Traces are only ever added, and every reward is derived from them."""

    class Action(models.TextChoices):
        EDIT = "edit"
        ACCEPT = "accept"
        BULK_ACCEPT = "bulk_accept"
        REJECT = "reject"
        BULK_REJECT = "bulk_reject"
        IGNORE = "ignore"  # seen and passed over
        ADD = "add"
        SPLIT = "split"
        JOIN = "join"
        NOTHING_HERE = "nothing_here"
        PREFER = "prefer"  # detail: {"better": extraction id, "worse": extraction id}
        OPEN_SOURCE = "open_source"
        EXPORT = "export"
        TEACH = "teach"
        UNDO = "undo"

    # The sender picks the key, so that a request which arrives twice counts once.
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    document = models.ForeignKey("Document", models.CASCADE, related_name="traces")
    user = models.ForeignKey("User", models.PROTECT, null=True, related_name="traces")  # None for `teach`
    action = models.CharField(max_length=20, choices=Action)
    # For each event that it touched: {"event": id, "before": state, "after": state}. A state is
    # {"status": EventRecord.Status, "data": Event.to_json()}, or None where the event did not exist.
    changes = models.JSONField(default=list)
    detail = models.JSONField(default=dict)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    created = models.DateTimeField(default=timezone.now)
