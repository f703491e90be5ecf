from django.db import models


class Actor(models.Model):
    """A group or person in the desk's register. One that was merged is kept, so that the merge can be undone."""

    name = models.CharField(max_length=200)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="absorbed")

    class Meta:
        indexes = [models.Index(fields=["name"])]

    def __str__(self) -> str:
        return self.name


class ActorAlias(models.Model):
    """One way of naming an actor. The actor's own name is one of its aliases."""

    wording = models.CharField(max_length=200)
    key = models.CharField(max_length=200, unique=True)  # see chainapp.events.comparison.index_key
    actor = models.ForeignKey(Actor, models.CASCADE, related_name="aliases")  # whom it means now
    origin = models.ForeignKey(Actor, models.CASCADE, related_name="+")  # whom it meant before any merge
    taught_by = models.ForeignKey("Document", models.SET_NULL, null=True, related_name="+")  # None if it was typed

    class Meta:
        ordering = ["key"]
