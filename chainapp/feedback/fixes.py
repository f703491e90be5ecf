"""What an analyst has to do to turn a chain's events into the right ones."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from chainapp.events import ROLES, DateRange, Event, Place, Role
from chainapp.events.pairing import best_pairing
from chainapp.text.tokens import key_of

OFF_THE_MAP = 0.5  # of a fix, for a place that is only a name
_ARTICLES = frozenset({"a", "an", "the"})


class Fixes(NamedTuple):
    """Counted in values: a type, a date, a place, a toll or a participant. A wrong one is both missed and false."""

    missed: float = 0
    false: float = 0
    edits: float = 0  # changing a value is one edit, and so is rejecting a whole event


def fixes(said: Sequence[Event], wanted: Sequence[Event], unjudged: Sequence[Event] = ()) -> Fixes:
    """What was not labelled counts for nothing, and so does an event that pairs with an unjudged one."""
    labels = [*wanted, *unjudged]
    pairs = best_pairing(said, labels, _right_values)
    paired, found = {pair.left for pair in pairs}, {pair.right for pair in pairs}
    # A corpus that labels only types says nothing of the other values in a false event, either.
    unlabelled = frozenset.intersection(*(label.unlabelled for label in labels)) if labels else frozenset()
    parts = [
        Fixes(*part) for p in pairs if p.right < len(wanted) for part in _differences(said[p.left], labels[p.right])
    ]
    parts += [Fixes(0, _size(event, unlabelled), 1) for index, event in enumerate(said) if index not in paired]
    missed = [_size(label, label.unlabelled) for index, label in enumerate(wanted) if index not in found]
    parts += [Fixes(size, 0, size) for size in missed]
    return Fixes(*map(sum, zip(*parts, strict=True)))


def _size(event: Event, unlabelled: frozenset[str]) -> int:
    single = sum(getattr(event, name) is not None for name in {"date", "place", "killed", "wounded"} - unlabelled)
    return 1 + single + (0 if "participants" in unlabelled else len(event.participants))


def _right_values(event: Event, label: Event) -> float:
    """With the wrong type, it takes two right values for an event to be worth correcting."""
    right = _size(label, label.unlabelled) - sum(missed for missed, _, _ in _differences(event, label))
    return right + 1 if _type_is_right(event, label) else right - 1


def _differences(event: Event, label: Event) -> Iterator[tuple[float, float, float]]:
    if not _type_is_right(event, label):
        yield 1, 1, 1
    for name, is_right in (("date", _date_is_right), ("place", _place_is_right), ("killed", None), ("wounded", None)):
        given, first = getattr(event, name), getattr(label, name)
        accepted = [value for value in (first, *getattr(label.also, name)) if value is not None]
        if name in label.unlabelled or (given is None and first is None):
            continue
        if given is None or not any(is_right(given, one) if is_right else given == one for one in accepted):
            yield first is not None, given is not None, 1
    if "place" in label.unlabelled and event.place and not event.place.country:
        yield OFF_THE_MAP, 0, OFF_THE_MAP
    if "participants" not in label.unlabelled:
        yield from (_participant_differences(event, label, role) for role in ROLES)


def _type_is_right(event: Event, label: Event) -> bool:
    return event.type == label.type or event.type in label.also.type


def _date_is_right(date: DateRange, wanted: DateRange) -> bool:
    if date.start is None or wanted.start is None:
        return date.start is wanted.start and date.end == wanted.end
    return wanted.start <= date.start and date.end <= wanted.end


def _place_is_right(place: Place, wanted: Place) -> bool:
    in_its_country = wanted.country is None or place.country == wanted.country
    return in_its_country and _plain(place.name) in map(_plain, (wanted.name, *wanted.within[:1]))


def _participant_differences(event: Event, label: Event, role: Role) -> tuple[int, int, int]:
    said = [_plain(participant.name) for participant in event.named(role)]
    wanted = [set(map(_plain, (participant.name, *participant.aliases))) for participant in label.named(role)]
    found = sum(not wordings.isdisjoint(said) for wordings in wanted)
    missed, false = len(wanted) - found, max(len(said) - found, 0)
    return missed, false, max(missed, false)


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return " ".join(word for word in key_of(name).split() if word not in _ARTICLES)
