"""The signs that two accounts do, or do not, tell of one occurrence. The first account is the thinner."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import log, log1p

from chainapp.events import Event, Taxonomy
from chainapp.gazetteers.kinship import common_type
from chainapp.incidents.account import Account
from chainapp.incidents.fields import TOLLS, agree, days_apart, is_area, kilometres, value_of
from chainapp.incidents.words import content_words

Signs = dict[str, float]
DAYS_OF_SLACK = 1  # a night's attack is put on either day
_FAR_KM = 60
_IDENTIFYING = ("organization", "target", "victim")


def crowd_of(account: Account, results: Sequence[Account]) -> Counter[str]:
    """How many of the results' documents have each word of the account's gist."""
    bags = {other.document: other.bag for other in results}.values()
    return Counter(stem for bag in bags for stem in account.gist_rarity if stem in bag.counts)


def signs_of(one: Account, other: Account, crowd: Mapping[str, int], types: Taxonomy) -> Signs:
    of_events = (*_of_types(one.event, other.event, types), *_of_dates(one.event, other.event), *_of_tolls(one, other))
    named: Signs = dict.fromkeys((*of_events, *_of_places(one, other), *_of_participants(one, other)), 1)
    if "same day" in named and "same town" in named and one.event.place:
        # Few things happen on one day in a town that the news seldom names.
        rarity = max((word.rarity for word in content_words(one.event.place.name)), default=0)
        named["same day in a rare town"] = rarity**3
    return _of_words(one, other, crowd) | named


def are_far_in_time(one: Event, other: Event) -> bool:
    return bool(one.date and other.date and days_apart(one.date, other.date) > DAYS_OF_SLACK)


def _of_words(one: Account, other: Account, crowd: Mapping[str, int]) -> Signs:
    rarity, counts = one.gist_rarity, other.bag.counts
    found = {stem: worth for stem, worth in rarity.items() if stem in counts}
    missed = rarity.keys() - found.keys()
    total = sum(rarity.values()) or 1
    pairs = {pair for pair in pairwise(word.stem for word in one.gist) if hash(pair) in other.bag.pairs}
    return {
        "any": 1,
        "nearly all words found": (sum(found.values()) / total) ** 3,
        "rare words found": log1p(sum(worth**3 for worth in found.values())),
        "rare words missed": log1p(sum(rarity[stem] ** 3 for stem in missed)),
        "words that other results lack": log1p(sum(worth / max(crowd[stem], 1) for stem, worth in found.items())),
        "words repeated": sum(worth * log(counts[stem]) for stem, worth in found.items()) / total,
        "words in the lead": sum(worth for stem, worth in found.items() if stem in other.gist_rarity) / total,
        "pairs of words found": log1p(sum(rarity[first] * rarity[second] for first, second in pairs)),
        "a number missed": any(map(str.isdigit, missed)),
        "likeness of the texts": one.bag.cosine(other.bag),
        "words sought": log1p(total),
        "words searched": log1p(len(counts)) - 5,
        "only one is its document's first event": bool(one.position) != bool(other.position),
    }


def _of_types(one: Event, other: Event, types: Taxonomy) -> Iterator[str]:
    if one.type in types.lineage(other.type) or other.type in types.lineage(one.type):
        return
    is_near = one.type in other.runners_up.type or other.type in one.runners_up.type
    yield "kindred types" if is_near or common_type(one.type, other.type) else "unrelated types"


def _of_dates(one: Event, other: Event) -> Iterator[str]:
    if not (one.date and other.date):
        return
    if days_apart(one.date, other.date):
        yield "days differ"
    elif all(date.start and (date.end - date.start).days <= 2 for date in (one.date, other.date)):
        yield "same day"
    elif (days := abs((one.date.end - other.date.end).days)) <= 2:
        yield "same few days"
    else:
        yield "days between" if days <= 10 else "weeks between"


def _of_places(one: Account, other: Account) -> Iterator[str]:
    ours, theirs = one.event.place, other.event.place
    is_named = ours is not None and _names(other, ours.name)
    if is_named:
        yield "place named"
    if not (ours and theirs):
        return
    if agree(one.event, other.event, "place"):
        yield from () if is_area(ours) or is_area(theirs) else ("same town",)
        return
    yield "places differ"
    is_far = ours.country and theirs.country and kilometres(ours, theirs) > _FAR_KM
    if is_far and not is_named and not _names(one, theirs.name):
        yield "far apart"


def _of_tolls(one: Account, other: Account) -> Iterator[str]:
    is_sequel = one.time and other.time and one.time != other.time
    earlier, later = sorted((one, other), key=lambda account: account.time or 0) if is_sequel else (one, other)
    for name in TOLLS:
        first, second = getattr(earlier.event, name), getattr(later.event, name)
        if first and first == second:
            yield f"same {name}"
        elif first and second and not (is_sequel and (second > first or name == "wounded")):  # as tolls are revised
            yield f"{name} differ"
    if earlier.event.killed and not later.event.killed:
        yield "deaths left out"
    if not is_sequel and other.event.killed and one.event.wounded and not one.event.killed:
        yield "deaths added"


def _of_participants(one: Account, other: Account) -> Iterator[str]:
    for role in _IDENTIFYING:
        ours, theirs = value_of(one.event, role), value_of(other.event, role)
        if not (ours and theirs):
            continue
        if agree(one.event, other.event, role):
            yield f"same {role}"
        elif not any(_names(account, who.name) for account, named in ((other, ours), (one, theirs)) for who in named):
            is_translated = role == "target" and one.language != other.language  # a bus station is a gare routière
            yield from () if is_translated else (f"another {role}",)


def _names(account: Account, name: str) -> bool:
    words = content_words(name)
    return bool(words) and all(word.stem in account.bag.counts for word in words)
