"""Features of a pair of reports, for judging whether they are of one occurrence. The first report is the thinner."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise
from math import log, log1p

from chainapp.events import Event, Taxonomy
from chainapp.events.comparison import days_apart, is_area, kilometres
from chainapp.events.similarity import type_similarity
from chainapp.extraction.rules.type_compatibility import common_type
from chainapp.incidents.fields import TOLLS, agree, span_of, value_of, wording
from chainapp.incidents.report_text import ReportText
from chainapp.incidents.words import content_words
from chainapp.nlp.periods import MONTHS, WEEKDAYS
from chainapp.nlp.word_lists import LANGUAGES, listed

Features = dict[str, float]
DAYS_OF_SLACK = 1  # a night's attack is put on either day
_MIN_DETAIL_IDF = 0.35
_ARTICLE = 60  # different words
_FAR_KM = 60
_IDENTIFYING = ("organization", "target", "victim")


def document_frequencies(report: ReportText, results: Sequence[ReportText]) -> Counter[str]:
    """How many of the results' documents have each word of the report's gist."""
    bags = {other.document: other.bag for other in results}.values()
    return Counter(stem for bag in bags for stem in report.gist_idf if stem in bag.counts)


def pair_features(one: ReportText, other: ReportText, frequencies: Mapping[str, int], types: Taxonomy) -> Features:
    of_events = (*_of_types(one.event, other.event, types), *_of_dates(one.event, other.event), *_of_tolls(one, other))
    named: Features = dict.fromkeys((*of_events, *_of_places(one, other), *_of_participants(one, other)), 1)
    if "same day" in named and "same town" in named and one.event.place:
        # Few things happen on one day in a town that the news seldom names.
        idf = max((word.idf for word in content_words(one.event.place.name)), default=0)
        named["same day in a rare town"] = idf**3
    if ("same day" in named or "same few days" in named) and (unshared := _unshared_detail(one, other)):
        named["no detail in common"] = log1p(unshared)
        if "killed differ" in named and unshared > 1:
            named["another story"] = 1
    return _of_words(one, other, frequencies) | named


def symmetric_features(one: ReportText, other: ReportText, types: Taxonomy) -> Features:
    """The features of a pair with no other results in view, the same in either order."""
    thinner, fuller = sorted((one, other), key=lambda report: report.fullness)
    return pair_features(thinner, fuller, {}, types)


def may_be_one(one: Event, other: Event, types: Taxonomy) -> bool:
    """Blocking: a cheap test of dates and types that most pairs fail."""
    if one.date and other.date and days_apart(one.date, other.date) > DAYS_OF_SLACK:
        return False
    return bool(type_similarity(one.type, other.type, types)) or _have_compatible_types(one, other)


def _of_words(one: ReportText, other: ReportText, frequencies: Mapping[str, int]) -> Features:
    idf, counts = one.gist_idf, other.bag.counts
    found = {stem: weight for stem, weight in idf.items() if stem in counts}
    missed = idf.keys() - found.keys()
    total = sum(idf.values()) or 1
    bigrams = {pair for pair in pairwise(word.stem for word in one.gist) if hash(pair) in other.bag.bigrams}
    fullness = min(len(one.bag.counts) / _ARTICLE, 1)
    returned = sum(weight for stem, weight in other.gist_idf.items() if stem in one.bag.counts)
    return {
        "any": 1,
        "two articles": fullness,
        "words found the other way": fullness * returned / (sum(other.gist_idf.values()) or 1),
        "nearly all words found": (sum(found.values()) / total) ** 3,
        "rare words found": log1p(sum(weight**3 for weight in found.values())),
        "rare words missed": log1p(sum(idf[stem] ** 3 for stem in missed)),
        "words that other results lack": log1p(
            sum(weight / max(frequencies.get(stem, 0), 1) for stem, weight in found.items())
        ),
        "words repeated": sum(weight * log(counts[stem]) for stem, weight in found.items()) / total,
        "words in the lead": sum(weight for stem, weight in found.items() if stem in other.gist_idf) / total,
        "pairs of words found": log1p(sum(idf[first] * idf[second] for first, second in bigrams)),
        "a number missed": any(map(str.isdigit, missed)),
        "likeness of the texts": one.bag.cosine(other.bag),
        "words sought": log1p(total),
        "words searched": log1p(len(counts)) - 5,
        "only one is its document's first event": bool(one.position) != bool(other.position),
    }


def _unshared_detail(one: ReportText, other: ReportText) -> float:
    """The summed IDF of the first report's details beyond what, where and when, if the other has none of them."""
    events = one.event, other.event
    basics = [f"{wording(event, 'type')} {wording(event, 'place')}" for event in events]
    basics += [span.text for event in events for field in ("type", "date", "place") if (span := span_of(event, field))]
    shared = _stock_stems() | {word.stem for word in content_words(" ".join(basics))}
    details = {stem: weight for stem, weight in one.gist_idf.items() if stem not in shared and weight > _MIN_DETAIL_IDF}
    is_strange = details.keys().isdisjoint(other.bag.counts) and one.language == other.language
    return sum(details.values()) if is_strange else 0


@cache
def _stock_stems() -> frozenset[str]:
    """The stems of words that any two reports of one day may share."""
    names = "killing", "dead", "dying", "deaths", "wounding", "hurt", "death toll"
    phrases = (phrase for name in names for language in LANGUAGES for phrase in listed(name, language))
    return frozenset(word.stem for word in content_words(" ".join(chain(WEEKDAYS, MONTHS, *phrases))))


def _of_types(one: Event, other: Event, types: Taxonomy) -> Iterator[str]:
    if one.type not in types.lineage(other.type) and other.type not in types.lineage(one.type):
        yield "kindred types" if _have_compatible_types(one, other) else "other types"


def _have_compatible_types(one: Event, other: Event) -> bool:
    is_near_miss = one.type in other.runners_up.type or other.type in one.runners_up.type
    return is_near_miss or bool(common_type(one.type, other.type))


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


def _of_places(one: ReportText, other: ReportText) -> Iterator[str]:
    ours, theirs = one.event.place, other.event.place
    is_named = ours is not None and _names(other, ours.name)
    if ours and is_named and ours.precision != "country":
        yield "place named" if ours.lat is not None else "place too small for the map named"
    if not (ours and theirs):
        return
    if agree(one.event, other.event, "place"):
        yield from () if is_area(ours) or is_area(theirs) else ("same town",)
        return
    yield "places differ"
    is_far = ours.country and theirs.country and kilometres(ours, theirs) > _FAR_KM
    if is_far and not is_named and not _names(one, theirs.name):
        yield "far apart"


def _of_tolls(one: ReportText, other: ReportText) -> Iterator[str]:
    is_sequel = one.time and other.time and one.time != other.time
    earlier, later = sorted((one, other), key=lambda report: report.time or 0) if is_sequel else (one, other)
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


def _of_participants(one: ReportText, other: ReportText) -> Iterator[str]:
    for role in _IDENTIFYING:
        ours, theirs = value_of(one.event, role), value_of(other.event, role)
        if not (ours and theirs):
            continue
        if agree(one.event, other.event, role):
            yield f"same {role}"
        elif not any(_names(report, who.name) for report, named in ((other, ours), (one, theirs)) for who in named):
            is_translated = role == "target" and one.language != other.language  # a bus station is a gare routière
            yield from () if is_translated else (f"another {role}",)


def _names(report: ReportText, name: str) -> bool:
    words = content_words(name)
    return bool(words) and all(word.stem in report.bag.counts for word in words)
