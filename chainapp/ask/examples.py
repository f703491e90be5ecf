"""Questions that this desk can answer, to show what may be asked."""

import random

from chainapp.ask.practice import WORDINGS, questions_about
from chainapp.finding.filters import EventFilter

RECENT = 30  # events
SHOWN = 4


def example_questions() -> list[str]:
    events = [record.value for record in EventFilter().events().order_by("-pk")[:RECENT]]
    events.sort(key=lambda event: (event.confidence is not None, -(event.confidence or 0)))
    simplest = {wants: wordings[:1] for wants, wordings in WORDINGS.items()}
    found: dict[str, str] = {}
    for event in events:
        fresh = [one for one in questions_about(event, simplest, random.Random(0)) if one[0] not in found]
        found |= dict(fresh[:1])
    counts = [f"How many events were there in {event.place.name}?" for event in events if event.place]
    return [*found.values()][: SHOWN - 1] + counts[:1]
