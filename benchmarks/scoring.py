"""The published measures for the three corpora, as percentages.

Each takes labelled and predicted events by document id. A document with no prediction has no event.
"""

import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np
from scipy.optimize import linear_sum_assignment

from chainapp.events import ROLES, DateRange, Event, Place, Role

Events = Mapping[str, Sequence[Event]]

# MUC-4's templates have no slot for unnamed people, and call every attack with guns or shells an attack.
SLOTS: tuple[Role, ...] = tuple(role for role in ROLES if role != "affected")
MUC4_TYPES = {name: name for name in ("bombing", "kidnapping", "arson", "robbery", "forced work stoppage")}
MUC4_TYPES |= dict.fromkeys(("attack", "shooting", "assassination", "shelling"), "attack")


def muc4(gold: Events, predicted: Events) -> dict[str, float]:
    """Template F1 (Du, Rush and Cardie, 2021), the accuracy of dates and places, and the share of edits saved."""
    total: Counter[str] = Counter()
    for id_, labels in gold.items():
        said = [event.but(type=MUC4_TYPES[event.type]) for event in predicted.get(id_, ()) if event.type in MUC4_TYPES]
        total.update(_template_counts(said, labels))
        total.update(_edit_counts(said, labels))
        total.update(flagged=bool(said), relevant=bool(labels), both=bool(said and labels))
    precision, recall = share(total["right"], total["said"]), share(total["found"], total["wanted"])
    return percentages(
        precision=precision,
        recall=recall,
        date=share(total["dates right"], total["dates"]),
        place=share(total["places right"], total["places"]),
        document_f1=share(2 * total["both"], total["flagged"] + total["relevant"]),
        work_saved=1 - share(total["edits left"], total["edits from blank"]),
        template_f1=share(2 * precision * recall, precision + recall),
    )


def shootings(gold: Events, predicted: Events) -> dict[str, float]:
    """Accuracy on each document's first event (Narasimhan, Yala and Barzilay, 2016). Empty and 0 labels are skipped."""
    marks: dict[str, list[bool]] = {field: [] for field in ("shooter", "killed", "wounded", "city")}
    for id_, (label,) in gold.items():
        for field, right in shooting_marks(next(iter(predicted.get(id_, ())), Event("shooting")), label):
            marks[field].append(right)
    accuracy = {field: share(sum(rights), len(rights)) for field, rights in marks.items()}
    return percentages(**accuracy, mean=fmean(accuracy.values()))


def types(gold: Events, predicted: Events) -> dict[str, float]:
    """Micro F1 of each document's set of types, over the types that the corpus labels."""
    known = {label.type for labels in gold.values() for label in labels}
    right = said = wanted = 0
    for id_, labels in gold.items():
        expected, given = {label.type for label in labels}, {event.type for event in predicted.get(id_, ())} & known
        right, said, wanted = right + len(expected & given), said + len(given), wanted + len(expected)
    return percentages(precision=share(right, said), recall=share(right, wanted), f1=share(2 * right, said + wanted))


def shooting_marks(event: Event, label: Event) -> Iterator[tuple[str, bool]]:
    if label.participants:
        shooter = next((plain(participant.name) for participant in event.named("perpetrator")), "")
        yield "shooter", not set(shooter.split()).isdisjoint(plain(label.participants[0].name).split())
    if label.killed:
        yield "killed", event.killed == label.killed
    if label.wounded:
        yield "wounded", event.wounded == label.wounded
    if label.place:
        yield "city", event.place is not None and plain(event.place.name) == plain(label.place.name)


def _template_counts(said: Sequence[Event], labels: Sequence[Event]) -> Counter[str]:
    # Labels that differ only outside the template's slots count once.
    distinct: dict[object, Event] = {}
    for label in labels:
        distinct.setdefault((label.type, label.also.type, *(p for p in label.participants if p.role in SLOTS)), label)
    templates = list(distinct.values())[::-1]
    counts = Counter(said=sum(map(_slots_filled, said)), wanted=sum(map(_slots_filled, templates)))
    for event, label in best_pairs(said, templates, _template_gain):
        counts.update(_matches(event, label))
    return counts


def _slots_filled(event: Event) -> int:
    return 1 + sum(len(event.named(role)) for role in SLOTS)


def _matches(event: Event, label: Event) -> dict[str, int]:
    return {
        "right": 1 + sum(_right(event, label, role) for role in SLOTS),
        "found": 1 + sum(_found(event, label, role) for role in SLOTS),
        "dates": label.date is not None,
        "dates right": label.date is not None and _date_is_right(event.date, label),
        "places": label.place is not None,
        "places right": label.place is not None and _place_is_right(event.place, label),
    }


def _template_gain(event: Event, label: Event) -> float:
    if not _type_is_right(event, label):
        return 0
    matches = _matches(event, label)
    return matches["right"] + matches["found"] + (matches["dates right"] + matches["places right"]) / 100


def _edit_counts(said: Sequence[Event], labels: Sequence[Event]) -> dict[str, int]:
    """Count the edits that would correct the extraction.

    Rejecting an event is one edit, and so is creating one with its type.
    """
    blank = Event("")

    def spared(event: Event, label: Event) -> int:
        return 1 + _edits(blank, label) - _edits(event, label)

    from_blank = sum(_edits(blank, label) for label in labels)
    left = from_blank + len(said) - sum(spared(*pair) for pair in best_pairs(said, labels, spared))
    return {"edits from blank": from_blank, "edits left": left}


def _edits(event: Event, label: Event) -> int:
    wrong = [
        not _type_is_right(event, label),
        not _date_is_right(event.date, label) if label.date else event.date is not None,
        not _place_is_right(event.place, label) if label.place else event.place is not None,
    ]
    names = (max(len(event.named(role)), len(label.named(role))) - _found(event, label, role) for role in ROLES)
    return sum(wrong) + sum(names)


def best_pairs(
    said: Sequence[Event], labels: Sequence[Event], gain: Callable[[Event, Event], float]
) -> list[tuple[Event, Event]]:
    gains = np.array([max(gain(event, label), 0) for event in said for label in labels]).reshape(len(said), len(labels))
    rows, columns = linear_sum_assignment(gains, maximize=True)
    return [(said[row], labels[column]) for row, column in zip(rows, columns, strict=True) if gains[row, column]]


def _type_is_right(event: Event, label: Event) -> bool:
    return event.type in (label.type, *label.also.type)


def _date_is_right(date: DateRange | None, label: Event) -> bool:
    """Whether the date matches the label.

    Inside an accepted range. Against "on or before D", it has to end on D and claim no exact day.
    """

    def fits(given: DateRange, accepted: DateRange) -> bool:
        if accepted.start is None:
            return given.end == accepted.end and given.start != given.end
        return given.start is not None and accepted.start <= given.start and given.end <= accepted.end

    return date is not None and any(fits(date, accepted) for accepted in (label.date, *label.also.date) if accepted)


def _place_is_right(place: Place | None, label: Event) -> bool:
    """Whether the place is an accepted one, or one that the label puts around it, in the same country."""
    accepted = [other for other in (label.place, *label.also.place) if other]
    answers = {(plain(name), other.country) for other in accepted for name in (other.name, *other.within)}
    return place is not None and (plain(place.name), place.country) in answers


def _right(event: Event, label: Event, role: Role) -> int:
    accepted = set().union(*_wordings(label, role))
    return sum(plain(participant.name) in accepted for participant in event.named(role))


def _found(event: Event, label: Event, role: Role) -> int:
    given = {plain(participant.name) for participant in event.named(role)}
    return sum(not given.isdisjoint(wordings) for wordings in _wordings(label, role))


def _wordings(label: Event, role: Role) -> list[set[str]]:
    return [set(map(plain, (participant.name, *participant.aliases))) for participant in label.named(role)]


def plain(name: str) -> str:
    """The name without case, accents, punctuation or English articles."""
    letters = unicodedata.normalize("NFKD", name).lower()
    kept = "".join(
        letter for letter in letters if not unicodedata.combining(letter) and letter not in string.punctuation
    )
    return " ".join(word for word in kept.split() if word not in {"a", "an", "the"})


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def percentages(**shares: float) -> dict[str, float]:
    return {name: round(100 * share, 1) for name, share in shares.items()}
