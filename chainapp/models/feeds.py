from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

LONGEST_ADDRESS = 600


class Feed(models.Model):
    """An RSS, Atom or JSON feed that the desk follows."""

    class Interval(models.IntegerChoices):
        FIVE_MINUTES = 5, "Every 5 minutes"
        QUARTER_HOUR = 15, "Every 15 minutes"
        HOUR = 60, "Every hour"
        DAY = 1440, "Every day"

    url = models.CharField(max_length=LONGEST_ADDRESS, unique=True)
    title = models.CharField(max_length=200, blank=True)
    minutes = models.PositiveSmallIntegerField(choices=Interval, default=Interval.QUARTER_HOUR)
    paused = models.BooleanField(default=False)
    fetches_articles = models.BooleanField(default=True)

    next_poll = models.DateTimeField(default=timezone.now)
    polled = models.DateTimeField(null=True)
    error = models.TextField(blank=True)  # from the last poll
    failures = models.PositiveIntegerField(default=0)  # polls in a row
    added = models.PositiveIntegerField(default=0)  # documents, in all
    validators = models.JSONField(default=dict)  # headers that ask for the feed only if it has changed
    seen = models.JSONField(default=list)  # the last poll's fingerprints, which tell what has changed since

    @property
    def name(self) -> str:
        """Not the whole address, which may hold a subscriber's key and is kept from viewers."""
        return self.title or urlsplit(self.url).hostname or ""


class FeedEntry(models.Model):
    """What a feed said of a document."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True, related_name="entry")
    teaser = models.TextField()  # the item's own words, which the next version is compared with
    edited = models.CharField(max_length=40, blank=True)
    link = models.TextField(blank=True)  # while its article is still to be fetched. It may hold a subscriber's key
    error = models.TextField(blank=True)  # why the article was not read, or not whole


class Site(models.Model):
    """A site that articles are fetched from."""

    origin = models.CharField(max_length=300, primary_key=True)
    rules = models.TextField(blank=True)  # its robots.txt
    error = models.TextField(blank=True)  # why that could not be read
    rules_expire = models.DateTimeField(default=timezone.now)
    next_visit = models.DateTimeField(default=timezone.now)


class Tombstone(models.Model):
    """The fingerprint of a deleted document, which feeds may not bring back."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
