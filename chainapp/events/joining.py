"""Making one event of two that describe the same thing."""

from typing import Any

from chainapp.events.comparison import same_name
from chainapp.events.event import Event


def joined(first: Event, second: Event) -> Event:
    """The first event, with its gaps filled from the second. Where they disagree, the second gives a runner-up."""
    filled: dict[str, Any] = {}
    runners_up = {}
    for field in ("type", "date", "place", "killed", "wounded"):
        ours, theirs = getattr(first, field), getattr(second, field)
        if ours is None:
            filled[field] = theirs
            if field in ("killed", "wounded"):
                filled[f"{field}_span"] = getattr(second, f"{field}_span")
        elif theirs is not None and theirs != ours:
            runners_up[field] = tuple(dict.fromkeys([theirs, *getattr(first.runners_up, field)]))
    further = [
        other
        for other in second.participants
        if not any(same_name(other.name, one.name) for one in first.named(other.role))
    ]
    return first.but(
        **filled,
        participants=(*first.participants, *further),
        runners_up=first.runners_up.but(**runners_up),
        unlabelled=first.unlabelled & second.unlabelled,
    )
