"""Rate limits that hold across processes and hosts."""

import hashlib
import math
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from chainapp.errors import UserError
from chainapp.models import RateCount


class TooOftenError(UserError):
    def __init__(self, what: str, seconds: int) -> None:
        wait = f"{seconds} seconds" if seconds <= 90 else f"{math.ceil(seconds / 60)} minutes"
        super().__init__(f"Too many {what}. Try again in {wait}.")
        self.seconds = seconds


@dataclass(frozen=True)
class Rate:
    """A fixed-window rate limit: each subject may act `most` times within `seconds` of its first time."""

    what: str
    most: int
    seconds: int

    def spend(self, subject: str) -> None:
        """Count one use or raise. Call it before the work, so that simultaneous requests cannot all slip through."""
        now, key = timezone.now(), self._key(subject)
        with transaction.atomic():
            if RateCount.objects.filter(key=key, expires__gt=now, count__lt=self.most).update(count=F("count") + 1):
                return
            RateCount.objects.filter(expires__lte=now).delete()
            fresh = {"expires": now + timedelta(seconds=self.seconds)}
            row, _ = RateCount.objects.select_for_update().get_or_create(key=key, defaults=fresh)
            if row.count >= self.most:
                raise TooOftenError(self.what, math.ceil((row.expires - now).total_seconds()))
            RateCount.objects.filter(key=key).update(count=F("count") + 1)

    def refund(self, subject: str) -> None:
        RateCount.objects.filter(key=self._key(subject), count__gt=0).update(count=F("count") - 1)

    def _key(self, subject: str) -> str:
        # A digest, because people type their password as their name by mistake.
        return hashlib.sha256(f"{self.what}: {subject}".encode()).hexdigest()
