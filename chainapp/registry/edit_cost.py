"""What an analyst has to do to turn a chain's events into the right ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chainapp.events import ROLES, Event, Role
from chainapp.events.comparison import date_credit, participant_credit, place_credit, toll_credit
from chainapp.events.pairing import best_pairing

OFF_THE_MAP = 0.5  # of a value, for a place that is only a name


class EditCost(NamedTuple):
    """Missed values, false values, and the edits that would correct them.

    Counted in values: a type, a date, a place, a toll or a participant. A wrong one is both missed and false.
    """

    missed: float = 0
    false: float = 0
    edits: float = 0  # changing a value is one edit, and so is rejecting a whole event


def edit_cost(predicted: Sequence[Event], gold: Sequence[Event], unjudged: Sequence[Event] = ()) -> EditCost:
    """The edit distance from predicted events to the right ones, under their best pairing.

    What was not labelled counts for nothing, and so does an event that pairs with an unjudged one.
    """
    labels = [*gold, *unjudged]
    pairs = best_pairing(predicted, labels, _right_values)
    paired, found = {pair.left for pair in pairs}, {pair.right for pair in pairs}
    # A corpus that labels only types says nothing of the other values in a false event, either.
    unlabelled = frozenset.intersection(*(label.unlabelled for label in labels)) if labels else frozenset()
    parts = [
        EditCost(*part)
        for p in pairs
        if p.right < len(gold)
        for part in _differences(predicted[p.left], labels[p.right])
    ]
    parts += [EditCost(0, _size(event, unlabelled), 1) for index, event in enumerate(predicted) if index not in paired]
    missed = [_size(label, label.unlabelled) for index, label in enumerate(gold) if index not in found]
    parts += [EditCost(size, 0, size) for size in missed]
    return EditCost(*map(sum, zip(*parts, strict=True)))


def _size(event: Event, unlabelled: frozenset[str]) -> int:
    single = sum(getattr(event, name) is not None for name in {"date", "place", "killed", "wounded"} - unlabelled)
    return 1 + single + (0 if "participants" in unlabelled else len(event.participants))


def _right_values(event: Event, label: Event) -> float:
    """A pair's matching score. With the wrong type, it takes two right values to be worth correcting."""
    right = _size(label, label.unlabelled) - sum(missed for missed, _, _ in _differences(event, label))
    return right + 1 if _type_is_right(event, label) else right - 1


def _differences(event: Event, label: Event) -> Iterator[tuple[float, float, float]]:
    if not _type_is_right(event, label):
        yield 1, 1, 1
    credits = {
        "date": date_credit(event.date, label),
        "place": place_credit(event.place, label),
        **{toll: toll_credit(toll, getattr(event, toll), label) for toll in ("killed", "wounded")},
    }
    for name, credit in credits.items():
        if credit < 1 and name not in label.unlabelled:
            is_in_gold, is_given = (getattr(one, name) is not None for one in (label, event))
            yield is_in_gold * (1 - credit), is_given * (1 - credit), 1
    if "place" in label.unlabelled and event.place and not event.place.country:
        yield OFF_THE_MAP, 0, OFF_THE_MAP
    if "participants" not in label.unlabelled:
        yield from (_participant_differences(event, label, role) for role in ROLES)


def _type_is_right(event: Event, label: Event) -> bool:
    return event.type == label.type or event.type in label.also.type


def _participant_differences(event: Event, label: Event, role: Role) -> tuple[int, int, int]:
    predicted, gold = event.named(role), label.named(role)
    found = sum(any(participant_credit(one, right) for one in predicted) for right in gold)
    missed, false = len(gold) - found, max(len(predicted) - found, 0)
    return missed, false, max(missed, false)
