from django.db import models


class Mention(models.Model):
    """A name in an event, copied out of its JSON so that an index can find the event by it."""

    PLACE = "place"

    event = models.ForeignKey("EventRecord", models.CASCADE, related_name="mentions")
    role = models.CharField(max_length=15)  # a participant's role, or PLACE
    key = models.CharField(max_length=200)  # see chainapp.finding.mentions.name_key

    class Meta:
        indexes = [models.Index(fields=["key", "role", "event"])]


class SavedFilter(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="saved_filters")
    name = models.CharField(max_length=80)
    query = models.TextField()  # as in the URL

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_filter_a_name")]
