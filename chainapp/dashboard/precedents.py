"""The corrections that `precedent` now repeats."""

from collections import Counter
from typing import NamedTuple

from chainapp.dashboard.fields import NO_EVENT, counted
from chainapp.models import Precedent
from chainapp.registry.knowledge import current_knowledge

PRECEDENTS_READ = 20_000  # the latest
CORRECTIONS_SHOWN = 8


class FollowedCorrection(NamedTuple):
    extracted: str
    settled: str
    documents: int

    def __str__(self) -> str:
        times = "once" if self.documents == 1 else counted(self.documents, "time")
        return f"{self.extracted or NO_EVENT} → {self.settled or NO_EVENT}, {times}"


def followed_corrections() -> list[FollowedCorrection]:
    """The commonest corrections, in today's names for types. A document counts once for each."""
    knowledge = current_knowledge()
    rows = Precedent.objects.order_by("-pk").values_list("document", "extracted", "settled")[:PRECEDENTS_READ]
    renamed = {(pk, knowledge.current_type(old) or old, knowledge.current_type(new) or new) for pk, old, new in rows}
    counts = Counter(sorted((old, new) for _, old, new in renamed if old != new))
    return [FollowedCorrection(*types, number) for types, number in counts.most_common(CORRECTIONS_SHOWN)]
