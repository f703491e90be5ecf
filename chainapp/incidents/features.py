"""Features of a pair of reports, for judging whether they are of one occurrence. The first report is the thinner."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise
from math import inf, log, log1p

from chainapp.events import Event, Place, Taxonomy
from chainapp.events.comparison import days_apart, is_area, kilometres
from chainapp.events.similarity import type_similarity
from chainapp.extraction.rules.type_compatibility import common_type
from chainapp.incidents import hazards
from chainapp.incidents.fields import TOLLS, agree, differ_in_a_choice, span_of, value_of, wording
from chainapp.incidents.report_text import ReportText
from chainapp.incidents.words import Word, content_words, mean_vector
from chainapp.nlp.periods import MONTHS, WEEKDAYS
from chainapp.nlp.word_lists import LANGUAGES, listed

Features = dict[str, float]
DAYS_OF_SLACK = 1  # a night's attack is put on either day
DISASTER = "natural disaster"  # one of these strikes many towns, and is in the news for days
_MIN_DETAIL_IDF = 0.35
_ARTICLE = 60  # different words
_PATTERN = 0.3  # of the pairs of words of a gist
_FAR_KM = 60
_DISASTER_KM = 500
_IDENTIFYING = ("organization", "target", "victim")
_CLOSE_IN_TIME = frozenset({"same day", "reported on the day", "a follow-up", "days into a disaster"})


def document_frequencies(report: ReportText, results: Sequence[ReportText]) -> Counter[str]:
    """How many of the results' documents have each word of the report's gist."""
    bags = {other.document: other.bag for other in results}.values()
    return Counter(stem for bag in bags for stem in report.gist_idf if stem in bag.counts)


def pair_features(one: ReportText, other: ReportText, frequencies: Mapping[str, int], types: Taxonomy) -> Features:
    is_disaster = all(DISASTER in types.lineage(report.event.type) for report in (one, other))
    of_events = chain(
        _of_types(one.event, other.event, types),
        _of_dates(one, other, is_disaster),
        _of_places(one, other, is_disaster),
        _of_tolls(one, other),
        () if is_disaster else _of_participants(one, other),
    )
    named: Features = dict.fromkeys(of_events, 1)
    if is_disaster and hazards.are_different(one, other):
        named["another hazard"] = 1
    elif not _CLOSE_IN_TIME.isdisjoint(named):
        named |= _of_coincidence(one, other, named, is_disaster)
    if not is_disaster and _each_has_own_name(one, other):
        named["names differ"] = 1
        if _is_one_pattern(one, other):
            named["one pattern, other names"] = 1
    if differ_in_a_choice(one.event, other.event, one.codebook):
        named["another choice"] = 1
    if one.date and other.date:
        named["two dated articles"] = min(len(one.bag.counts) / _ARTICLE, 1) ** 2
        named["dated, and no toll"] = not any(report.event.killed or report.event.wounded for report in (one, other))
    if "same killed" in named:
        named["size of the same toll"] = log(min(one.event.killed or 1, 50))
    # Among reports of a few days, a word that many have is likelier to mark one big story than a stock phrase.
    return _of_words(one, other, {} if one.date and other.date else frequencies) | named


def symmetric_features(one: ReportText, other: ReportText, types: Taxonomy) -> Features:
    """The features of a pair with no other results in view, the same in either order."""
    thinner, fuller = sorted((one, other), key=lambda report: report.fullness)
    return pair_features(thinner, fuller, {}, types)


def may_be_one(one: ReportText, other: ReportText, types: Taxonomy) -> bool:
    """Blocking: a cheap test of dates and types that most pairs fail."""
    if one.date and other.date and days_apart(one.date, other.date) > DAYS_OF_SLACK:
        return False
    ours, theirs = one.event, other.event
    return bool(type_similarity(ours.type, theirs.type, types)) or _have_compatible_types(ours, theirs)


def _of_words(one: ReportText, other: ReportText, frequencies: Mapping[str, int]) -> Features:
    idf, counts = one.gist_idf, other.bag.counts
    found = {stem: weight for stem, weight in idf.items() if stem in counts}
    missed = idf.keys() - found.keys()
    total = sum(idf.values()) or 1
    bigrams = {pair for pair in pairwise(word.stem for word in one.gist) if hash(pair) in other.bag.bigrams}
    fullness, brevity = min(len(one.bag.counts) / _ARTICLE, 1), max(1 - len(counts) / _ARTICLE, 0)
    returned = sum(weight for stem, weight in other.gist_idf.items() if stem in one.bag.counts)
    pairs_found = log1p(sum(idf[first] * idf[second] for first, second in bigrams))
    likeness = one.bag.cosine(other.bag)
    return {
        "any": 1,
        "two articles": fullness,
        "two brief items": brevity,
        "two languages": one.language != other.language,
        "words found the other way": fullness * returned / (sum(other.gist_idf.values()) or 1),
        "nearly all words found": (sum(found.values()) / total) ** 3,
        "rare words found": log1p(sum(weight**3 for weight in found.values())),
        "rare words missed": log1p(sum(idf[stem] ** 3 for stem in missed)),
        "words that other results lack": log1p(
            sum(weight / max(frequencies.get(stem, 0), 1) for stem, weight in found.items())
        ),
        "words repeated": sum(weight * log(counts[stem]) for stem, weight in found.items()) / total,
        "words in the lead": sum(weight for stem, weight in found.items() if stem in other.gist_idf) / total,
        "words in the opening": sum(weight for stem, weight in found.items() if stem in other.opening) / total,
        "pairs of words found": pairs_found,
        "pairs of words in brief items": pairs_found * brevity,
        "a number missed": any(map(str.isdigit, missed)),
        "likeness of the texts": likeness,
        "likeness of two articles": likeness * fullness,
        "words sought": log1p(total),
        "words searched": log1p(len(counts)) - 5,
        "only one is its document's first event": bool(one.position) != bool(other.position),
    }


def _of_coincidence(one: ReportText, other: ReportText, named: Features, is_disaster: bool) -> Features:
    """For reports that are close in time, how unlikely it is that two such things happened."""
    found: Features = {}
    ours, theirs = one.event.place, other.event.place
    if "same town" in named and ours:
        # Few things happen on one day in a town that the news seldom names.
        found["at once in one town"] = 1
        found["at once in a rare town"] = max((word.idf for word in content_words(ours.name)), default=0) ** 3
    if ours and theirs and ours.country == theirs.country and "far apart" not in named:
        found["size of the lesser toll"] = log1p(min(one.event.killed or 0, other.event.killed or 0, 50))
        found["one disaster"] = is_disaster and not hazards.hazards_of(one).isdisjoint(hazards.hazards_of(other))
    if not is_disaster:
        found |= _of_details(one, other, named)
    return found


def _of_details(one: ReportText, other: ReportText, named: Features) -> Features:
    """How alike they are beyond what, where and when."""
    events = one.event, other.event
    basics = [f"{wording(event, 'type')} {wording(event, 'place')}" for event in events]
    basics += [span.text for event in events for field in ("type", "date", "place") if (span := span_of(event, field))]
    stock = _stock_stems() | {word.stem for word in content_words(" ".join(basics))}
    ours, theirs = (_details(report, stock) for report in (one, other))
    if not (ours and theirs) or one.language != other.language:
        return {}
    found = {"likeness of the details": float(mean_vector(ours) @ mean_vector(theirs)) - 0.5}
    if not any(word.stem in other.bag.counts for word in ours):
        found["no detail in common"] = unshared = log1p(sum(word.idf for word in ours))
        if not (one.event.killed or other.event.killed):
            found["no detail in common and no toll"] = unshared
        if not {"killed differ", "toll fell", "toll leapt"}.isdisjoint(named) and unshared > log1p(1):
            found["another story"] = 1
    return found


def _details(report: ReportText, stock: Collection[str]) -> list[Word]:
    return [word for word in dict.fromkeys(report.gist) if word.stem not in stock and word.idf > _MIN_DETAIL_IDF]


def _each_has_own_name(one: ReportText, other: ReportText) -> bool:
    """Whether the sentence of each has a rare proper name that the other's whole text lacks."""
    return all(not ours.proper_names <= theirs.bag.counts.keys() for ours, theirs in ((one, other), (other, one)))


def _is_one_pattern(one: ReportText, other: ReportText) -> bool:
    bigrams = [hash(pair) for pair in pairwise(word.stem for word in one.gist)]
    return sum(pair in other.bag.bigrams for pair in bigrams) > _PATTERN * len(bigrams)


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


def _of_dates(one: ReportText, other: ReportText, is_disaster: bool) -> Iterator[str]:
    if not (one.date and other.date):
        return
    days, later = abs((one.date.end - other.date.end).days), one if one.date.end > other.date.end else other
    if days_apart(one.date, other.date):
        yield "days into a disaster" if is_disaster else "days differ"
    elif all(date.start and (date.end - date.start).days <= 2 for date in (one.date, other.date)):
        yield "same day"
    elif not days:
        yield "reported on the day"
    elif days > (21 if is_disaster else 10):
        yield "weeks between"
    elif later.refers_back:
        yield "a follow-up" if days <= 4 or is_disaster else "a late follow-up"
    elif is_disaster and days <= 4:
        yield "days into a disaster"
    else:
        yield "a day between" if days == 1 else "days between"


def _of_places(one: ReportText, other: ReportText, is_disaster: bool) -> Iterator[str]:
    ours, theirs = one.event.place, other.event.place
    is_named = ours is not None and _names(other, ours.name)
    is_named_back = theirs is not None and _names(one, theirs.name)
    if ours and is_named and ours.precision != "country":
        yield "place named" if ours.lat is not None else "place too small for the map named"
    if theirs and is_named_back and theirs.precision != "country":
        yield "place named the other way"
    if not (ours and theirs):
        return
    if agree(one.event, other.event, "place"):
        if "country" in (ours.precision, theirs.precision):
            yield "same country"
        else:
            yield "same province" if is_area(ours) or is_area(theirs) else "same town"
    elif is_disaster and _within_reach(ours, theirs, hazards.WEATHER in hazards.hazards_of(one)):
        yield "same region"
    elif is_named or is_named_back:
        yield "places differ, but one names both"
    else:
        is_half_mapped = (ours.lat is None) != (theirs.lat is None) and ours.country == theirs.country
        is_far = ours.country and theirs.country and kilometres(ours, theirs) > _FAR_KM and not is_half_mapped
        yield "far apart" if is_far else "places differ"


def _within_reach(one: Place, other: Place, travels: bool) -> bool:
    """Whether one disaster can strike both places. A storm may cross a whole country."""
    distance = kilometres(one, other)
    return distance < _DISASTER_KM or (one.country == other.country and (travels or distance == inf))


def _of_tolls(one: ReportText, other: ReportText) -> Iterator[str]:
    earlier, later = _in_order(one, other)
    is_sequel = later.is_later(earlier) or (later.refers_back and bool(one.time and other.time))
    for name in TOLLS:
        first, second = getattr(earlier.event, name), getattr(later.event, name)
        if not (first and second):
            continue
        if first == second:
            yield f"same {name}"
        elif name == "wounded":
            yield from () if is_sequel else ("wounded differ",)
        elif not is_sequel:
            yield "killed differ a little" if max(first, second) <= 1.5 * min(first, second) else "killed differ"
        elif second < first:
            yield "toll fell"
        else:
            yield "toll revised" if later.refers_back else "toll rose" if second <= 2 * first else "toll leapt"
    counts = [(report.event.killed or 0) + (report.event.wounded or 0) for report in (one, other)]
    if counts[0] == counts[1] > 1:
        yield "same number of casualties"
    if earlier.event.killed and not later.event.killed:
        yield "deaths left out"
    if not is_sequel and other.event.killed and one.event.wounded and not one.event.killed:
        yield "deaths added"


def _in_order(one: ReportText, other: ReportText) -> tuple[ReportText, ReportText]:
    """The earlier report first. Of two with one bare date, that which refers back is taken to be the later."""
    is_tied = one.time and other.time and not other.is_later(one)
    return (other, one) if one.is_later(other) or (is_tied and one.refers_back > other.refers_back) else (one, other)


def _of_participants(one: ReportText, other: ReportText) -> Iterator[str]:
    for role in _IDENTIFYING:
        ours, theirs = value_of(one.event, role), value_of(other.event, role)
        if not (ours and theirs):
            continue
        if agree(one.event, other.event, role):
            yield f"same {role}"
        elif not any(_names(report, who.name) for report, named in ((other, ours), (one, theirs)) for who in named):
            if role != "target":
                yield f"another {role}"
            elif one.language == other.language:  # a bus station is a gare routière
                # Outlets have many words for one building, but then their tolls are alike.
                yield "another target" if one.event.killed or other.event.killed else "another target and no toll"


def _names(report: ReportText, name: str) -> bool:
    words = content_words(name)
    return bool(words) and all(word.stem in report.bag.counts for word in words)
