from django.db import models

TICKETS = 2**16


class Ticket(models.Func):
    """An id's place among TICKETS, by the golden ratio. The ids with any range of tickets are an even sample."""

    template = f"((%(expressions)s * 40503) & {TICKETS - 1})"
    output_field = models.BigIntegerField()


class Mention(models.Model):
    """A name in an event, copied out of its JSON so that an index can find the event by it."""

    PLACE = "place"

    event = models.ForeignKey("EventRecord", models.CASCADE, related_name="mentions")
    role = models.CharField(max_length=15)  # a participant's role, or PLACE
    key = models.CharField(max_length=200)  # see chainapp.events.comparison.index_key

    class Meta:
        indexes = [
            models.Index(fields=["key", "role", "event"]),
            models.Index("key", Ticket("event"), "role", "event", name="mentions_by_ticket"),
        ]


class FieldItem(models.Model):
    """A value of one of the desk's own fields, or one item of a list, copied out of an event's JSON to be indexed."""

    event = models.ForeignKey("EventRecord", models.CASCADE, related_name="+")
    field = models.CharField(max_length=60)
    number = models.FloatField(null=True)  # a flag is 0 or 1
    key = models.CharField(max_length=200)  # as in Mention
    text = models.CharField(max_length=200)  # its start, as it is spelled

    class Meta:
        indexes = [models.Index(name="field_items_by_value", fields=["field", "key", "number", "event"])]


class SavedFilter(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="saved_filters")
    name = models.CharField(max_length=80)
    query = models.TextField()  # as in the URL

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_filter_a_name")]
