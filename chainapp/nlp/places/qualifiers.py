"""How the places in a sentence qualify one another: "Tripoli, Lebanon", "a hamlet near Mopti", "Nigeria's Borno"."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from chainapp.core.loading import loading
from chainapp.nlp.places.entry import FAMOUS, PlaceEntry
from chainapp.nlp.places.spots import Spot
from chainapp.nlp.word_lists import listed
from chainapp.nlp.wording import Wording

_LONGEST_GAP = 10  # tokens
_MAX_NAMESAKES = 40
_MARKS = frozenset(",([.")
_DASHES = frozenset("(-–—:•>|")
_DATELINE_SENTENCES = 5


def qualifiers_of(wording: Wording, spots: Sequence[Spot]) -> dict[int, Spot]:
    """The qualifier of the spot that starts at each token. Both are left with only the senses that fit together."""
    links = [link for first, second in pairwise(spots) if (link := _link(wording, first, second))]
    for inner, outer in reversed(links):
        pairs = _nested(inner, outer)
        inner.entries = tuple(dict.fromkeys(entry for entry, _ in pairs))
        if pairs:
            outer.entries = tuple(dict.fromkeys(area for _, area in pairs))
            if inner.cue or not (inner.is_doubtful and outer.is_doubtful) or is_dateline(wording, inner, outer):
                inner.is_everyday = inner.is_embedded = outer.is_everyday = outer.is_embedded = False
    return {inner.tokens.start: outer for inner, outer in reversed(links)}


def share_prepositions(wording: Wording, spots: Sequence[Spot]) -> None:
    """Give a list's preposition to each place in it: all three follow "in" in "in Guazapa, Apopa and Ilobasco"."""
    listed: list[Spot] = []
    for spot in spots:
        gap = wording.text.words[listed[-1].reach.stop : spot.reach.start] if listed else []
        if gap == [","]:
            listed.append(spot)
            continue
        if gap and gap[:-1] in ([], [","]) and gap[-1] in wording.phrases("and") and _ends_a_list(wording, spot):
            for member in (*listed[1:], spot):
                member.cue = "at"
        listed = [spot] if spot.cue == "at" else []


def _ends_a_list(wording: Wording, spot: Spot) -> bool:
    """Whether no verb follows, as one does in "in Goma and Rwanda closed the border"."""
    following = wording.text.word(spot.reach.stop)
    return not following.isalpha() or wording.starts_any(spot.reach.stop, "at", "near", "settlements", "provinces")


def is_dateline(wording: Wording, spot: Spot, qualifier: Spot | None) -> bool:
    """Whether the place is in a dateline, as in "QUETTA, Pakistan (AP) -" and "LIMA, 3 JAN 90 --"."""
    text, first = wording.text, spot.tokens.start
    if text.sentence_of[first] >= _DATELINE_SENTENCES:
        return False
    stop = (qualifier or spot).reach.stop
    rest = text.words[stop : stop + 12]
    is_shouted = text.cased and len(spot.key) > 3 and text.span(first, spot.tokens.stop).text.isupper()
    if first != text.sentence_around(first).start:  # a heading or a photo credit may run into it
        return is_shouted and text.is_cased_at(first) and not _DASHES.isdisjoint(rest[:2])
    if (
        not rest
        or rest[0].isalnum()
        or rest[0] == "'"
        or (rest[0] == "-" and text.is_glued(stop + 1) and text.word(stop + 1) != "-" and text.is_glued(stop))
    ):
        return False
    return is_shouted or not _DASHES.isdisjoint(rest if not text.cased else rest[:8])


def _link(wording: Wording, first: Spot, second: Spot) -> tuple[Spot, Spot] | None:
    """The inner and the outer place, if one of the two qualifies the other."""
    text = wording.text
    gap = text.words[first.reach.stop : second.reach.start]
    if len(gap) > _LONGEST_GAP or text.sentence_of[first.tokens.start] != text.sentence_of[second.tokens.start]:
        return None
    if gap[:2] == ["'", "s"]:
        is_owned = len(gap) == 2 or bool(second.designation)
        return (second, first) if is_owned and (_nested(second, first) or not second.entries) else None
    if not _only_joins(wording, gap, second):
        return None
    if _nested(first, second):
        return first, second
    if not gap or not second.entries or second.is_doubtful:
        return None
    is_placed = first.cue or first.designation or is_dateline(wording, first, second)
    return (first, second) if is_placed and (not first.entries or _overrules(wording, first, second, gap)) else None


def _only_joins(wording: Wording, gap: list[str], second: Spot) -> bool:
    """Whether the words between two places do no more than relate them: ", a town 40 km north of"."""
    if all(word in _MARKS or word in wording.phrases("compass") for word in gap):
        return True
    others = [word for word in gap if word not in _joining_words(wording.language) and not word[0].isdigit()]
    is_list = any(word in wording.phrases("and") for word in others)
    return bool(second.cue) and len(others) <= (gap[0] == ",") and not is_list


@cache
@loading()
def _joining_words(language: str) -> frozenset[str]:
    lists = ("compass", "at", "near", "of", "articles", "settlements", "approximately")
    return _MARKS | {word for name in lists for words in listed(name, language) for word in words}


def _overrules(wording: Wording, inner: Spot, outer: Spot, gap: list[str]) -> bool:
    """Whether the text puts a town in a country or province where the index has no such town."""
    town, following = inner.entries[0], wording.text.word(outer.reach.stop)
    is_area = outer.entries[0].kind == "country" or outer.designation == "provinces"
    is_town = town.kind == "town" and not (town.is_capital or inner.is_embedded)
    # In "shelling in Goma, Rwanda said", the country starts a clause of its own.
    is_closed = (
        not following.isalpha() or following in wording.phrases("at") or following in wording.phrases("definite")
    )
    return is_area and is_town and is_closed and (gap == [","] or town.prominence < FAMOUS)


def _nested(inner: Spot, outer: Spot) -> list[tuple[PlaceEntry, PlaceEntry]]:
    """The senses in which the first lies in the second, or beside it."""
    is_near = outer.cue == "near"
    areas = [
        area for area in outer.entries[:_MAX_NAMESAKES] if area.kind != "town" or is_near or area.prominence > FAMOUS
    ]
    if outer.designation == "provinces":
        areas = [area for area in areas if area.kind != "country"] or areas
    return [
        (entry, area)
        for area in areas
        for entry in inner.entries
        if area.may_contain(entry) or (area.kind == entry.kind == "town" and _is_beside(entry, area, is_near))
    ]


def _is_beside(town: PlaceEntry, larger: PlaceEntry, is_near: bool) -> bool:
    degrees = abs((town.lat or 0) - (larger.lat or 0)) + abs((town.lon or 0) - (larger.lon or 0))
    is_close = degrees < 2 if is_near else degrees < 0.3 and town.population < larger.population
    return town.country == larger.country and degrees > 0 and is_close
