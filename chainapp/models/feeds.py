from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone


class Feed(models.Model):
    """An RSS or Atom feed that the desk follows."""

    class Interval(models.IntegerChoices):
        FIVE_MINUTES = 5, "Every 5 minutes"
        QUARTER_HOUR = 15, "Every 15 minutes"
        HOUR = 60, "Every hour"
        DAY = 1440, "Every day"

    url = models.CharField(max_length=600, unique=True)
    title = models.CharField(max_length=200, blank=True)
    minutes = models.PositiveSmallIntegerField(choices=Interval, default=Interval.QUARTER_HOUR)
    paused = models.BooleanField(default=False)

    next_poll = models.DateTimeField(default=timezone.now)
    polled = models.DateTimeField(null=True)
    error = models.TextField(blank=True)  # from the last poll
    added = models.PositiveIntegerField(default=0)  # documents, in all
    validators = models.JSONField(default=dict)  # headers that ask for the feed only if it has changed
    seen = models.JSONField(default=list)  # the last poll's fingerprints, so that a deleted document stays deleted

    @property
    def name(self) -> str:
        """Not the whole address, which may hold a subscriber's key and is kept from viewers."""
        return self.title or urlsplit(self.url).hostname or ""
