"""What an analyst has to do to turn a chain's events into the right ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chainapp.events import ROLES, Event, Role
from chainapp.events.comparison import (
    date_credit,
    items_of,
    participant_credit,
    place_credit,
    same_item,
    toll_credit,
    type_is_right,
)
from chainapp.events.pairing import best_pairing

OFF_THE_MAP = 0.5  # of a value, for a place that is only a name
MISSED_EVENT, FALSE_EVENT = "missed", "false"  # they stand beside the fields, for the edits that add or reject an event

_Edit = tuple[str, float, float, float]  # a field, and its share of an EditCost


class EditCost(NamedTuple):
    """Missed values, false values, and the edits that would correct them.

    Counted in values: a type, a date, a place, a toll, a participant, or an item of a desk's own field.
    A wrong one is both missed and false.
    """

    missed: float = 0
    false: float = 0
    edits: float = 0  # changing a value is one edit, and so is rejecting a whole event


def edit_cost(predicted: Sequence[Event], gold: Sequence[Event], unjudged: Sequence[Event] = ()) -> EditCost:
    """The edit distance from predicted events to the right ones, under their best pairing.

    What was not labelled counts for nothing, and so does an event that pairs with an unjudged one.
    """
    _, *costs = zip(("", 0, 0, 0), *_edits(predicted, gold, unjudged), strict=True)
    return EditCost(*map(sum, costs))


def edits_by_field(
    predicted: Sequence[Event], gold: Sequence[Event], unjudged: Sequence[Event] = ()
) -> dict[str, float]:
    """`EditCost.edits`, split among the fields that need any. All of a missed event's values are MISSED_EVENT's."""
    by_field: dict[str, float] = {}
    for field, _, _, edits in _edits(predicted, gold, unjudged):
        if edits:
            by_field[field] = by_field.get(field, 0) + edits
    return by_field


def _edits(predicted: Sequence[Event], gold: Sequence[Event], unjudged: Sequence[Event]) -> Iterator[_Edit]:
    labels = [*gold, *unjudged]
    pairs = best_pairing(predicted, labels, _right_values)
    paired, found = {pair.left for pair in pairs}, {pair.right for pair in pairs}
    # A corpus that labels only types says nothing of the other values in a false event, either.
    unlabelled = frozenset.intersection(*(label.unlabelled for label in labels)) if labels else frozenset()
    labelled = {name for label in labels for name in label.fields}
    for pair in pairs:
        if pair.right < len(gold):
            yield from _differences(predicted[pair.left], labels[pair.right])
    for index, event in enumerate(predicted):
        if index not in paired:
            unsaid = event.fields.keys() - labelled if labels else ()
            yield FALSE_EVENT, 0, _size(event.without_fields(unsaid), unlabelled), 1
    for index, label in enumerate(gold):
        if index not in found:
            size = _size(label, label.unlabelled)
            yield MISSED_EVENT, size, 0, size


def _size(event: Event, unlabelled: frozenset[str]) -> int:
    single = sum(getattr(event, name) is not None for name in {"date", "place", "killed", "wounded"} - unlabelled)
    own = sum(value is not False for field in event.fields.values() for value in items_of(field))
    return 1 + single + own + (0 if "participants" in unlabelled else len(event.participants))


def _right_values(event: Event, label: Event) -> float:
    """A pair's matching score. With the wrong type, it takes two right values to be worth correcting."""
    right = _size(label, label.unlabelled) - sum(missed for _, missed, _, _ in _differences(event, label))
    return right + 1 if type_is_right(event, label) else right - 1


def _differences(event: Event, label: Event) -> Iterator[_Edit]:
    if not type_is_right(event, label):
        yield "type", 1, 1, 1
    credits = {
        "date": date_credit(event.date, label),
        "place": place_credit(event.place, label),
        **{toll: toll_credit(toll, getattr(event, toll), label) for toll in ("killed", "wounded")},
    }
    for name, credit in credits.items():
        if credit < 1 and name not in label.unlabelled:
            is_in_gold, is_given = (getattr(one, name) is not None for one in (label, event))
            yield name, is_in_gold * (1 - credit), is_given * (1 - credit), 1
    if "place" in label.unlabelled and event.place and not event.place.country:
        yield "place", OFF_THE_MAP, 0, OFF_THE_MAP
    if "participants" not in label.unlabelled:
        yield from (_participant_differences(event, label, role) for role in ROLES)
    yield from (_own_differences(event, label, name) for name in label.fields)


def _participant_differences(event: Event, label: Event, role: Role) -> _Edit:
    predicted, gold = event.named(role), label.named(role)
    found = sum(any(participant_credit(one, right) for one in predicted) for right in gold)
    missed, false = len(gold) - found, max(len(predicted) - found, 0)
    return "participants", missed, false, max(missed, false)


def _own_differences(event: Event, label: Event, name: str) -> _Edit:
    """Another accepted answer stands in for one of the label's items. A flag that is down is no value to find."""
    predicted, gold = (items_of(one.fields.get(name)) for one in (event, label))
    others = label.also.fields.get(name, ())
    right = sum(any(same_item(item, accepted) for accepted in (*gold, *others)) for item in predicted)
    missed = 0 if not predicted and None in others else max(len(gold) - right, 0)
    false = len(predicted) - right
    wanted, given = (sum(item is not False for item in items) for items in (gold, predicted))
    return name, min(missed, wanted), min(false, given), max(missed, false)
