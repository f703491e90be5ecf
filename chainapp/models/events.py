import random
from typing import Any, Self

from django.db import models
from django.db.models.functions import Coalesce

from chainapp.events import Event, Place


def draw_lot() -> float:
    return random.random()


# What filters test, and overviews draw. An index that holds them all answers without reading the rows.
_FILTERED = ["status", "type", "country", "date_start", "document", "lead"]
_DRAWN = ["id", "date_end", "lat", "lon", "precision"]
COUNTED_AS = Coalesce("lead", "id", output_field=models.BigIntegerField())  # the event that is counted for a report


class EventRecord(models.Model):
    """An event as analysts see and edit it. Its history is its traces."""

    class Status(models.TextChoices):
        UNREVIEWED = "unreviewed"
        PROPOSED = "proposed", "Awaiting approval"  # accepted by one person, on a desk that asks for two
        ACCEPTED = "accepted"
        REJECTED = "rejected"
        IGNORED = "ignored"

    WAITING = (Status.UNREVIEWED, Status.PROPOSED)

    document = models.ForeignKey("Document", models.CASCADE, related_name="events", db_index=False)
    extraction = models.ForeignKey("Extraction", models.SET_NULL, null=True, related_name="+")  # None if added by hand
    data = models.JSONField()
    status = models.CharField(max_length=12, choices=Status, default=Status.UNREVIEWED)
    proposer = models.ForeignKey("User", models.PROTECT, null=True, related_name="+", db_index=False)
    revision = models.PositiveIntegerField(default=0)  # counts analysts' changes, so that a stale edit is noticed

    # One event of an incident is counted for all. Both are derived, by chainapp.incidents.publishing.
    lead = models.BigIntegerField(null=True)  # the id of that event, on the others
    # On that event: {"event": reconciled, "reports": n, "sources": n, "killed": [low, high], "wounded": [low, high]},
    # and the number of reports that are "waiting" for review while it is accepted or proposed.
    combined = models.JSONField(null=True)

    # Copies of parts of `counted_value`, for the database to filter, sort and count by. Setting `value` sets them.
    type = models.CharField(max_length=60)
    date_start = models.DateField(null=True)
    date_end = models.DateField(null=True)
    days_between = models.PositiveIntegerField(default=0, db_index=True)  # those two
    place_name = models.TextField(blank=True)
    country = models.CharField(max_length=2, blank=True)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    precision = models.CharField(max_length=10, blank=True)
    killed = models.PositiveIntegerField(null=True)
    wounded = models.PositiveIntegerField(null=True)

    COLUMNS = (
        *("type", "date_start", "date_end", "days_between", "place_name", "country"),
        *("lat", "lon", "precision", "killed", "wounded"),
    )

    lot = models.FloatField(default=draw_lot)  # the events with the lowest lots are a fair sample of any filter

    class Meta:
        indexes = [
            models.Index(name="events_by_date", fields=["date_end", "id", *_FILTERED, "killed", "wounded"]),
            models.Index(name="events_by_lot", fields=["lot", *_DRAWN, *_FILTERED]),
            models.Index(name="events_by_country", fields=[*dict.fromkeys(["country", "lot", *_DRAWN, *_FILTERED])]),
            models.Index(name="events_by_document", fields=["document", "lead", "id"]),
            models.Index(COUNTED_AS, "document", "lead", "id", name="events_by_counted"),
            models.Index(name="events_by_lead", fields=["lead", "status"], condition=models.Q(lead__isnull=False)),
        ]

    @classmethod
    def of(cls, event: Event, **fields: Any) -> Self:
        record = cls(**fields)
        record.value = event
        return record

    @classmethod
    def having(cls, status: str) -> models.Q:
        """The events with this status, and those that are counted for a report that has it."""
        if status in (
            cls.Status.ACCEPTED,
            cls.Status.REJECTED,
        ):  # an accepted report leads, and a rejected one is alone
            return models.Q(status=status)
        others = cls.objects.filter(lead=models.OuterRef("pk"), status=status)
        return models.Q(status=status) | models.Q(models.Exists(others))

    @property
    def is_reviewed(self) -> bool:
        """Whether it has its final verdict."""
        return self.status in (self.Status.ACCEPTED, self.Status.REJECTED)

    @property
    def incident_id(self) -> int | None:
        """None until a worker has come to it."""
        return self.report.incident_id if hasattr(self, "report") else None

    @property
    def value(self) -> Event:
        return Event.from_json(self.data)

    @value.setter
    def value(self, event: Event) -> None:
        self.data = event.to_json()
        self._fill_columns(event)

    @property
    def counted_value(self) -> Event:
        """Its incident's value, which has no spans, if it is counted for other reports too. Otherwise its own."""
        return Event.from_json(self.combined["event"] if self.combined else self.data)

    def fill_columns(self) -> None:
        self._fill_columns(self.counted_value)

    def _fill_columns(self, event: Event) -> None:
        place = event.place or Place("")
        self.type, self.killed, self.wounded = event.type, event.killed, event.wounded
        self.date_start, self.date_end = (event.date.start, event.date.end) if event.date else (None, None)
        self.days_between = (event.date.end - event.date.start).days if event.date and event.date.start else 0
        self.place_name, self.country, self.precision = place.name, place.country or "", place.precision or ""
        self.lat, self.lon = place.lat, place.lon
