"""Fields, types and counts, as the policy pages word them."""

from collections.abc import Mapping, Sequence

from chainapp.events import ROLES
from chainapp.registry.edit_cost import FALSE_EVENT, MISSED_EVENT
from chainapp.registry.knowledge import current_knowledge

NO_EVENT = "no event"


def field_names() -> dict[str, str]:
    """What to call each key of `edits_by_field` on this desk. The roles share one."""
    names = {MISSED_EVENT: "Missed events", FALSE_EVENT: "False events", "type": "Type"}
    for field in current_knowledge().codebook.fields:
        if field.kind != "text":
            names |= {"participants": "Participants"} if field.name in ROLES else {field.name: field.title}
    return names


def mean_by_field(documents: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The mean edits to every field in use, from each document's `edits_by_field`, whatever the field was called."""
    codebook, sums = current_knowledge().codebook, dict.fromkeys(field_names(), 0.0)
    for edits in documents:
        for name, count in edits.items():
            if (key := field.name if (field := codebook.field(name)) else name) in sums:
                sums[key] += count
    return {key: total / len(documents) for key, total in sums.items()}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
