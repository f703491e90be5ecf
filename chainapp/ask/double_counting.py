"""Which of the incidents in a total may be one occurrence that grouping has not joined."""

from collections import defaultdict
from collections.abc import Sequence

from chainapp.events import Place
from chainapp.events.comparison import is_area, same_place
from chainapp.incidents.suggestions import doubts_among
from chainapp.models import EventRecord
from chainapp.registry.knowledge import current_knowledge

_DAYS = 2  # between two reports of one occurrence
_LASTING = {"natural disaster": 7, "epidemic": 30}  # which also cover more than one town


def possible_repeats(records: Sequence[EventRecord]) -> list[list[EventRecord]]:
    """Sets of incidents that wait as a doubtful match, or have one type, place and time and were never told apart."""
    doubtful, apart = doubts_among([record.pk for record in records])
    types = current_knowledge().types
    sets: dict[int, list[EventRecord]] = {record.pk: [record] for record in records}
    firsts: dict[tuple[str, str], list[EventRecord]] = defaultdict(list)

    def join(one: int, other: int) -> None:
        small, large = sorted((sets[one], sets[other]), key=len)
        if small is not large:
            large += small
            sets.update((record.pk, large) for record in small)

    for record in sorted((one for one in records if one.date_end), key=lambda one: (one.date_end, one.pk)):
        earlier = firsts[record.country, types.lineage(record.type)[-1]]
        for first in reversed(earlier):
            if _days_between(first, record) > _LASTING.get(types.lineage(record.type)[-1], _DAYS):
                break
            is_related = record.type in types.lineage(first.type) or first.type in types.lineage(record.type)
            is_open = first.document_id != record.document_id and frozenset((first.pk, record.pk)) not in apart
            if is_related and is_open and (record.type in _LASTING or _could_be_one_place(first, record)):
                join(first.pk, record.pk)
                break
        if len(sets[record.pk]) == 1:
            earlier.append(record)
    for one, other in doubtful:
        join(one, other)
    return [found for pk, found in sets.items() if len(found) > 1 and found[0].pk == pk]


def _days_between(first: EventRecord, second: EventRecord) -> int:
    assert first.date_end
    assert second.date_end
    return ((second.date_start or second.date_end) - first.date_end).days


def _could_be_one_place(*records: EventRecord) -> bool:
    one, other = (
        Place(record.place_name, (), record.country, record.lat, record.lon, record.precision or None)  # type: ignore[arg-type]
        for record in records
    )
    return not (one.name and other.name) or is_area(one) or is_area(other) or same_place(one, other)
