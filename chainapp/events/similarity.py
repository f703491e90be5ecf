"""σ, the similarity of two events in Nicart et al. (ICTAI 2016), section V-A."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple, Self, TypeVar

from chainapp.events.comparison import compatible_dates
from chainapp.events.event import DateRange, Event, Place
from chainapp.events.pairing import best_pairing
from chainapp.events.taxonomy import STARTING_TYPES, Taxonomy

SAME_MONTH = 1 / 10
SAME_WEEKDAY = 1 / 7
NAME_THRESHOLD = 0.45

T = TypeVar("T")


@dataclass(frozen=True)
class Weights:
    """The weights of σ's four dimensions: a, b, c and d in the paper."""

    type: float = 1
    date: float = 1
    place: float = 1
    participants: float = 1


class PartialDate(NamedTuple):
    """What is known of a date such as "October" or "Tuesday". Monday is 0."""

    month: int | None = None
    weekday: int | None = None

    @classmethod
    def of(cls, date: DateRange) -> Self:
        start, end = date.start, date.end
        within_a_month = start is not None and (start.year, start.month) == (end.year, end.month)
        return cls(end.month if within_a_month else None, end.weekday() if start == end else None)


def document_similarity(
    found: Sequence[Event], wanted: Sequence[Event], types: Taxonomy = STARTING_TYPES, weights: Weights = Weights()
) -> float:
    """The mean σ of the best pairing, in which a missed or a false event scores 0."""
    if not found and not wanted:
        return 1.0
    pairs = best_pairing(found, wanted, partial(similarity, types=types, weights=weights))
    return sum(pair.score for pair in pairs) / max(len(found), len(wanted))


def similarity(found: Event, wanted: Event, types: Taxonomy = STARTING_TYPES, weights: Weights = Weights()) -> float:
    """σ, from 0 to 1: the weighted mean similarity over the dimensions that `wanted` has labels for."""
    scores, weight = dimensions(found, wanted, types), vars(weights)
    return sum(weight[name] * score for name, score in scores.items()) / sum(weight[name] for name in scores)


def dimensions(found: Event, wanted: Event, types: Taxonomy = STARTING_TYPES) -> dict[str, float]:
    """σ in each labelled dimension, against the closest of the accepted answers."""
    also = wanted.also
    names = [name for one in (*wanted.participants, *also.participants) for name in (one.name, *one.aliases)]
    scores = {
        "type": _closest([found.type], [wanted.type, *also.type], partial(type_similarity, types=types)),
        "date": _closest([found.date], [wanted.date, *also.date], date_similarity),
        "place": _closest([found.place], [wanted.place, *also.place], place_similarity),
        "participants": _closest([one.name for one in found.participants], names, name_similarity),
    }
    return {name: score for name, score in scores.items() if name not in wanted.unlabelled}


def type_similarity(first: str, second: str, types: Taxonomy = STARTING_TYPES) -> float:
    """1 if the types, taken with their ancestors, have one in common."""
    return float(not set(types.lineage(first)).isdisjoint(types.lineage(second)))


def date_similarity(first: DateRange | PartialDate, second: DateRange | PartialDate) -> float:
    """1 if they have a day in common, and otherwise a little for the same weekday or month."""
    if isinstance(first, DateRange) and isinstance(second, DateRange) and compatible_dates(first, second):
        return 1.0
    one, other = (PartialDate.of(date) if isinstance(date, DateRange) else date for date in (first, second))
    if one.weekday is not None and one.weekday == other.weekday:
        return SAME_WEEKDAY
    return SAME_MONTH if one.month is not None and one.month == other.month else 0.0


def place_similarity(first: Place, second: Place) -> float:
    """1 if the places, taken with the areas that they lie in, have one in common."""
    one, other = ({name.casefold() for name in (place.name, *place.within)} for place in (first, second))
    return float(bool(one & other) or (first.country is not None and first.country == second.country))


@lru_cache(maxsize=4096)
def name_similarity(first: str, second: str) -> float:
    """1 less the edits per letter that turn a part of the longer name into the shorter, or 0 if that is low."""
    shorter, longer = sorted((first.casefold(), second.casefold()), key=lambda name: (len(name), name))
    edits, length = (0, len(shorter)) if shorter in longer else _closest_part(shorter, longer)
    score = 1 - edits / length if length else 0.0
    return score if score > NAME_THRESHOLD else 0.0


def _closest_part(needle: str, haystack: str) -> tuple[int, int]:
    """The least Levenshtein distance from the needle to a substring, and the length of that substring."""
    row = [(0, 0)] * (len(haystack) + 1)  # a match may start anywhere at no cost
    for position, sought in enumerate(needle, 1):
        above, row = row, [(position, 0)]
        for letter, diagonal, up in zip(haystack, above, above[1:], strict=False):
            replaced = (diagonal[0] + (letter != sought), diagonal[1] + 1)
            row.append(min(replaced, (up[0] + 1, up[1]), (row[-1][0] + 1, row[-1][1] + 1)))
    return min(row)


def _closest(found: Sequence[T | None], wanted: Sequence[T | None], score: Callable[[T, T], float]) -> float:
    """The best score of any pair. Unknown agrees with unknown, so that an event accepted as it stands scores 1."""
    return max(
        float(one is other) if one is None or other is None else score(one, other)
        for one in found or [None]
        for other in wanted or [None]
    )
