"""Making one event of two that describe the same thing."""

from typing import Any

from chainapp.events.comparison import items_of, same_item, same_name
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
    first = _with_own_fields(first, second)
    return first.but(
        **filled,
        participants=(*first.participants, *further),
        runners_up=first.runners_up.but(**runners_up),
        unlabelled=first.unlabelled & second.unlabelled,
    )


def _with_own_fields(first: Event, second: Event) -> Event:
    """Lists are pooled, as participants are."""
    for name, theirs in second.fields.items():
        ours, spans = first.fields.get(name), second.field_spans.get(name, ())
        further = [item for item in items_of(theirs) if not any(same_item(item, own) for own in items_of(ours))]
        if ours is None:
            first = first.with_field(name, theirs, spans)
        elif further and isinstance(ours, tuple):
            evidence = dict.fromkeys((*first.field_spans.get(name, ()), *spans))
            first = first.with_field(name, (*ours, *map(str, further)), evidence)
        elif further:
            near = first.runners_up.fields
            others = tuple(dict.fromkeys((*further, *near.get(name, ()))))
            first = first.but(runners_up=first.runners_up.but(fields={**near, name: others}))
    return first
