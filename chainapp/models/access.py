from django.db import models
from django.utils import timezone


class ApiToken(models.Model):
    """Lets a program act as a user. Only a digest is kept, so a copy of the database gives nobody access."""

    user = models.ForeignKey("User", models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateField(null=True)


class RateCount(models.Model):
    """How often something has been tried of late. It is a row so that all web processes share one count."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.IntegerField(default=0)
    expires = models.DateTimeField(db_index=True)
