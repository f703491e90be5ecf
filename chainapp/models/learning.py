from django.db import models

from chainapp.events import Event


class RewardManager(models.Manager["Reward"]):
    def get_queryset(self) -> models.QuerySet["Reward"]:
        return super().get_queryset().defer("lesson")


class Reward(models.Model):
    """A document's verdict, and what it makes of the chains. All of it can be derived again from the traces."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True)
    judged = models.DateTimeField(db_index=True)
    draw = models.PositiveIntegerField()  # from the fingerprint: a fair order among documents judged at one moment
    action = models.CharField(max_length=20)  # the most telling Trace.Action
    weight = models.FloatField()
    kind = models.CharField(max_length=30)
    event_data = models.JSONField()  # the events that the document is now held to report
    is_example = models.BooleanField(default=False)  # firm and complete enough to train services on
    trained_on = models.BooleanField(default=False)

    # The chain that analysts were shown or, for a taught document, the one that they would have been.
    chain = models.TextField(blank=True)
    policy_version = models.PositiveIntegerField(default=0)
    outcome = models.CharField(max_length=10, blank=True)  # its grade, for ordinal rewards
    reward = models.FloatField(null=True)
    corrections = models.FloatField(null=True)
    field_corrections = models.JSONField(null=True)  # edits by field. Null unless analysts were shown an extraction
    cpu_ms = models.FloatField(null=True)
    price = models.FloatField(null=True)
    expert_reward = models.FloatField(null=True)
    expert_corrections = models.FloatField(null=True)
    expert_cpu_ms = models.FloatField(null=True)

    lesson = models.BinaryField(null=True)  # every chain's outcome, once the document has been replayed

    objects = RewardManager()

    class Meta:
        indexes = [
            models.Index(fields=["judged", "draw"], condition=models.Q(lesson__isnull=False), name="latest_lessons"),
            models.Index(fields=["is_example", "trained_on"]),
        ]

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(map(Event.from_json, self.event_data))


class Replay(models.Model):
    """What every chain said about a document, while its services had not yet been trained on it."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True)
    policy_version = models.PositiveIntegerField()
    content = models.BinaryField()


class Anchor(models.Model):
    """The hash of a few words in a reviewed document, by which a near copy finds it."""

    document = models.ForeignKey("Document", models.CASCADE, related_name="+")
    value = models.BigIntegerField(db_index=True)


class Precedent(models.Model):
    """A sentence of a reviewed document: the type of event that was extracted from it, and the one that stands."""

    document = models.ForeignKey("Document", models.CASCADE, related_name="+")
    fingerprint = models.BigIntegerField()  # of the document's text
    extracted = models.CharField(max_length=60, blank=True)  # empty for no event
    settled = models.CharField(max_length=60, blank=True)
    vector = models.BinaryField()


class PlaceAlias(models.Model):
    """The place that an analyst said some words mean."""

    document = models.ForeignKey("Document", models.CASCADE, related_name="+")
    wording = models.TextField()
    place_data = models.JSONField()


class LearningSetup(models.Model):
    """One row, for the whole desk."""

    preferences = models.JSONField(default=list)
    learner = models.CharField(max_length=60, default="default")
    reward = models.CharField(max_length=60, default="default")
    frozen = models.JSONField(default=list)  # names of versions

    @classmethod
    def current(cls) -> "LearningSetup":
        return cls.objects.filter(pk=1).first() or cls(pk=1)
