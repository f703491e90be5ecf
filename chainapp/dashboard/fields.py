"""Fields, types and counts, as the policy pages word them."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from chainapp.registry.edit_cost import FALSE_EVENT, MISSED_EVENT

NO_EVENT = "no event"
FIELD_NAMES = {
    MISSED_EVENT: "Missed events",
    FALSE_EVENT: "False events",
    "type": "Type",
    "date": "Date",
    "place": "Place",
    "killed": "Killed",
    "wounded": "Wounded",
    "participants": "Participants",
}


def mean_by_field(documents: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The mean edits to every field, from each document's `edits_by_field`."""
    return {field: fmean(edits.get(field, 0) for edits in documents) for field in FIELD_NAMES}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
