"""Comparing names, dates, tolls and places. There are three kinds of test, from strict to loose.

| Test | Says | Used by |
|---|---|---|
| `same_*` | The two are one value, however each is written | Joining events, and grouping reports |
| `*_credit` | How far a value is right, from 0 to 1, given a label | Both the reward and the extractor's training |
| `compatible_*` | The two can describe one thing, though one may say less | Merging mentions, and grouping reports |
"""

import datetime
import math
import re
import unicodedata
from functools import lru_cache

from chainapp.core.folding import fold, unicode_words
from chainapp.events.event import DateRange, Event, FieldValue, Participant, Place

ENGLISH_ARTICLES = frozenset({"a", "an", "the"})
LONGEST_NAME = 200
NEARBY_KM = 25
_AREA_CREDIT = 0.5  # for a town or region around the labelled place
_WORD = re.compile(r"[^\W\d_]+|\d+")
_LEADING_ARTICLE = re.compile(r"^(l|le|la|les|un|une|el|los|las|una|unos|unas) ")


def spelling_key(text: str) -> str:
    """The words without case, accents or punctuation: "N'Djaména" and "N DJAMENA" both give "n djamena"."""
    return " ".join(_WORD.findall(fold(text)))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The spelling key without English articles. Those of French and Spanish are often part of a name: "La Paz"."""
    return " ".join(word for word in spelling_key(name).split() if word not in ENGLISH_ARTICLES)


def index_key(name: str) -> str:
    """The key under which the database files a name, in any script. Changing it needs a migration."""
    return " ".join(unicode_words(fold(unicodedata.normalize("NFKC", name)))).removeprefix("the ")[:LONGEST_NAME]


def type_is_right(event: Event, label: Event) -> bool:
    """Whether the event has the label's type, or another that the label accepts."""
    return event.type in (label.type, *label.also.type)


def same_name(one: str, other: str) -> bool:
    """Whether they differ only in spelling or an article: "the FARC", "les FARC" and "Farc" are one name."""
    first, second = name_key(one), name_key(other)
    if not (first and second):  # such as "A" and "The", which are nothing but articles
        return one.casefold().strip() == other.casefold().strip()
    return first in (second, _without_article(second)) or _without_article(first) in (second, _without_article(second))


def compatible_names(one: str, other: str) -> bool:
    """Whether one has only words of the other, singular or plural, or is the other's initials."""
    short, long = sorted((_without_article(name_key(name)).split() for name in (one, other)), key=len)
    initials = ("".join(word[0] for word in long if len(word) > least) for least in (0, 2))
    return bool(short) and (
        _singular(short) <= _singular(long) or _singular(long) <= _singular(short) or " ".join(short) in initials
    )


def compatible_participants(one: Participant, other: Participant) -> bool:
    """Whether any name, alias or registered name of one is compatible with any of the other's."""
    return any(compatible_names(left, right) for left in _names(one) for right in _names(other))


def participant_credit(participant: Participant, label: Participant) -> float:
    """1 for the label's name or one of its aliases, and otherwise 0."""
    return any(same_name(participant.name, name) for name in (label.name, *label.aliases))


def date_credit(date: DateRange | None, label: Event) -> float:
    """1 for a date within one that the label accepts, and otherwise 0. "On or before" has to match exactly."""
    if date is None:
        return label.date is None
    return any(_lies_within(date, accepted) for accepted in filter(None, (label.date, *label.also.date)))


def toll_credit(field: str, count: int | None, label: Event) -> float:
    """1 for a count that the label accepts in the field, and otherwise 0. Unknown is not 0."""
    return count in (getattr(label, field), *getattr(label.also, field))


def items_of(value: FieldValue | None) -> tuple[FieldValue, ...]:
    """The value of a desk's own field as a list: nothing if it is unknown, and one item unless it holds several."""
    return () if value is None else value if isinstance(value, tuple) else (value,)


def same_item(one: FieldValue | None, other: FieldValue | None) -> bool:
    """Whether two numbers or flags are equal, or two names or choices differ only in spelling."""
    if isinstance(one, str) and isinstance(other, str):
        return one == other or (bool(name_key(one)) and same_name(one, other))
    return one == other


def same_value(one: FieldValue | None, other: FieldValue | None) -> bool:
    """Whether two values of a desk's own field have the same items, in any order."""
    first, second = items_of(one), items_of(other)
    return all(
        any(same_item(item, candidate) for candidate in among)
        for items, among in ((first, second), (second, first))
        for item in items
    )


def share_a_day(one: DateRange, other: DateRange) -> bool:
    """Whether they name a common day. "On or before 3 May" names only 3 May."""
    return (one.start or one.end) <= other.end and (other.start or other.end) <= one.end


def compatible_dates(one: DateRange, other: DateRange) -> bool:
    """Whether one day can satisfy both. "On or before 3 May" allows any earlier day."""
    return days_apart(one, other) == 0


def days_apart(one: DateRange, other: DateRange) -> int:
    """The fewest days between a day that one allows and a day that the other allows."""
    latest_start = max(one.start or datetime.date.min, other.start or datetime.date.min)
    return max((latest_start - min(one.end, other.end)).days, 0)


def same_place(one: Place, other: Place) -> bool:
    """Whether they have one name in one country, or are towns within `NEARBY_KM` of each other."""
    if same_name(one.name, other.name):
        return one.country == other.country or not (one.country and other.country)
    return not (is_area(one) or is_area(other)) and kilometres(one, other) <= NEARBY_KM


def place_credit(place: Place | None, label: Event) -> float:
    """1 for a place that the label accepts, a half for an area around one, and otherwise 0."""
    if place is None:
        return label.place is None
    accepted = [one for one in (label.place, *label.also.place) if one and one.country in (place.country, None)]
    if any(same_name(place.name, one.name) for one in accepted):
        return 1
    return _AREA_CREDIT * any(same_name(place.name, area) for one in accepted for area in one.within)


def compatible_places(one: Place, other: Place) -> bool:
    """Whether they are the same place, or one lies in the other."""
    return same_place(one, other) or lies_in(one, other) or lies_in(other, one)


def lies_in(inner: Place, outer: Place) -> bool:
    if outer.precision == "country":
        return inner.country == outer.country
    return any(same_name(outer.name, area) for area in inner.within)


def is_area(place: Place) -> bool:
    return place.precision in ("province", "country")


def kilometres(one: Place, other: Place) -> float:
    """The distance by the equirectangular approximation. Infinite if either is not on the map."""
    if one.lat is None or one.lon is None or other.lat is None or other.lon is None:
        return math.inf
    return 111 * math.hypot(
        one.lat - other.lat, (one.lon - other.lon) * math.cos(math.radians((one.lat + other.lat) / 2))
    )


def _without_article(key: str) -> str:
    return _LEADING_ARTICLE.sub("", key)


def _singular(words: list[str]) -> set[str]:
    return {word.removesuffix("s") for word in words}


def _names(participant: Participant) -> list[str]:
    return list(filter(None, (participant.name, participant.actor, *participant.aliases)))


def _lies_within(date: DateRange, accepted: DateRange) -> bool:
    if date.start and accepted.start:
        return accepted.start <= date.start and date.end <= accepted.end
    return (date.start, date.end) == (accepted.start, accepted.end)
