from django.db import models
from django.utils import timezone


class VersionManager(models.Manager["Version"]):
    def get_queryset(self) -> models.QuerySet["Version"]:
        return super().get_queryset().defer("content")  # megabytes that only a service needs


class Version(models.Model):
    """One version of the policy or of a trained model. At most one of each name is live."""

    name = models.CharField(max_length=60)
    number = models.PositiveIntegerField()
    content = models.BinaryField()
    live = models.BooleanField(default=False)
    gate = models.JSONField(default=dict)  # how it did against the version that was live
    created = models.DateTimeField(default=timezone.now)

    objects = VersionManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["name", "number"], name="version_numbers_are_unique"),
            models.UniqueConstraint(fields=["name"], condition=models.Q(live=True), name="one_live_version"),
        ]
