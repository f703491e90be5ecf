"""The measures for a corpus with a codebook of its own. Events are paired one to one, and only labelled keys count."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from benchmarks.scoring import Events, best_pairs, percentages, plain, share
from chainapp.events import DateRange, Event, Place
from chainapp.events.comparison import NEARBY_KM, items_of, kilometres

_BUILT_IN = ("type", "date", "place", "killed", "wounded")
_EXTRA_WORDS = 2  # that a name in a list may have beyond the label's


class _Tally(NamedTuple):
    right: int
    said: int
    wanted: int


def desk(gold: Events, predicted: Events) -> dict[str, float]:
    """Each field's F1, and the share of edits saved against a blank page.

    A wrong, missed or false value is one edit, and so is a false event.
    """
    totals, left, from_blank = defaultdict[str, Counter[str]](Counter), 0, 0
    for id_, labels in gold.items():
        said = predicted.get(id_, ())
        pairs = best_pairs(said, labels, lambda event, label: 1 + _edits(None, label) - _edits(event, label))
        partners = {id(label): event for event, label in pairs}
        totals["type"]["said"] += len(said) - len(pairs)
        left += len(said) - len(pairs) + sum(_edits(partners.get(id(label)), label) for label in labels)
        from_blank += sum(_edits(None, label) for label in labels)
        for label in labels:
            for name, tally in _tallies(partners.get(id(label)), label).items():
                totals[name].update(tally._asdict())
    scores = {name: share(2 * total["right"], total["said"] + total["wanted"]) for name, total in totals.items()}
    return percentages(**scores, work_saved=1 - share(left, from_blank))


def _edits(event: Event | None, label: Event) -> int:
    return sum(max(said, wanted) - right for right, said, wanted in _tallies(event, label).values())


def _tallies(event: Event | None, label: Event) -> dict[str, _Tally]:
    given, tallies = _values(event) if event else {}, {}
    for name, value in _values(label).items():
        if name not in label.unlabelled:
            also = getattr(label.also, name) if name in _BUILT_IN else label.also.fields.get(name, ())
            wanted, is_list = items_of(value), isinstance(value, tuple)
            said = [item for item in items_of(given.get(name)) if wanted or item not in also]
            found = sum(any(_is_right(item, one, is_list) for item in said for one in (want, *also)) for want in wanted)
            tallies[name] = _Tally(min(found, len(said)), len(said), len(wanted))
    return tallies


def _values(event: Event) -> dict[str, Any]:
    return {**{name: getattr(event, name) for name in _BUILT_IN}, **event.fields}


def _is_right(said: Any, wanted: Any, is_list: bool) -> bool:
    if isinstance(wanted, Place):
        return said.country == wanted.country if wanted.lat is None else kilometres(wanted, said) <= NEARBY_KM
    if isinstance(wanted, DateRange):
        return (said.start, said.end) == (wanted.start, wanted.end)
    if not (isinstance(said, str) and isinstance(wanted, str)):
        return said == wanted
    words, its = set(plain(said).split()), set(plain(wanted).split())
    is_near = bool(words) and (words <= its or (its <= words and len(words - its) <= _EXTRA_WORDS))
    return is_near if is_list else plain(said) == plain(wanted)
