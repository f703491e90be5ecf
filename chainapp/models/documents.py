from django.db import models
from django.utils import timezone

from chainapp.events import Submission
from chainapp.events.document import PLAIN_TEXT
from chainapp.models.finding import Ticket


class Document(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued"
        PROCESSED = "processed"
        FAILED = "failed"

    class Review(models.TextChoices):
        NOT_NEEDED = "none"
        WAITING = "waiting"
        APPROVAL = "approval"  # reviewed once, and waiting for a second person
        DONE = "done"

    name = models.TextField()  # the id or file name that it came with
    fingerprint = models.CharField(max_length=64, unique=True)
    source = models.CharField(max_length=200)  # the outlet, feed or file that it came from
    title = models.TextField(blank=True)
    url = models.TextField(blank=True)
    published = models.CharField(max_length=40, blank=True)  # as in Submission
    media_type = models.CharField(max_length=100, default=PLAIN_TEXT)
    received = models.DateTimeField(default=timezone.now)
    story = models.CharField(max_length=64, blank=True, db_index=True)  # as in Submission
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="earlier_versions")

    text = models.TextField(blank=True)  # what spans index
    untranslated_text = models.TextField(blank=True)  # when `text` is a translation
    language = models.CharField(max_length=8, blank=True)  # as it was written

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    error = models.TextField(blank=True)
    unread = models.TextField(blank=True)  # what of a processed document no service could read, and why
    review = models.CharField(max_length=10, choices=Review, default=Review.NOT_NEEDED)
    doubt = models.FloatField(default=0)  # how much a review would teach

    class Meta:
        indexes = [
            models.Index(fields=["source", "id"]),
            models.Index("source", Ticket("id"), "id", name="documents_by_ticket"),
            models.Index(fields=["status", "id"]),
            models.Index(fields=["review", "id"]),
            models.Index(fields=["review", "doubt", "id"]),
            models.Index(fields=["id"], condition=~models.Q(unread=""), name="unread_documents"),
        ]

    @property
    def heading(self) -> str:
        return self.title or self.name

    def submission(self) -> Submission:
        """The document as a chain takes it. A file is read again only when its unread parts are being retried."""
        about = {"title": self.title, "url": self.url, "published": self.published}
        is_retried = self.unread and self.status == self.Status.QUEUED and not hasattr(self, "entry")
        if (self.text and not is_retried) or not hasattr(self, "original"):  # a coded row may have neither
            return Submission(self.name, self.untranslated_text or self.text, PLAIN_TEXT, **about)  # type: ignore[arg-type]
        return Submission(self.name, bytes(self.original.content), self.media_type, **about)  # type: ignore[arg-type]


class Original(models.Model):
    """A file as it arrived. It is a row so that every host can read it and one transaction stores a document."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    content = models.BinaryField()
