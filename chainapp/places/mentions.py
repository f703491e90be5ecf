"""The places that a text mentions, each resolved in the light of the others."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from string import capwords
from typing import Literal

from chainapp.events import Place
from chainapp.places.entry import Entry
from chainapp.places.spotting import Spot, Spotter, demonyms, looks_ordinary
from chainapp.text.lexicon import listed
from chainapp.text.tokens import Text, key_of, word_set

Role = Literal["dateline", "site", "qualifier", "other"]
_SPOKEN_IN = {
    "es": word_set("es mx co ar pe ve cl ec gt cu bo do hn py sv ni cr pa uy pr gq"),
    "fr": word_set("fr be ch ca lu ht ml bf ne td sn gn ci tg bj cm cf cg cd ga mg dz ma tn mr bi dj lb"),
}
_LONGEST_ALIAS = 6  # tokens
_WELL_KNOWN, _FAMOUS = 4.6, 5.6  # prominence
_MOST_NAMESAKES = 40


@dataclass(frozen=True)
class Mention:
    place: Place
    tokens: range
    role: Role  # a site follows "in" or "near"; a qualifier is the Lebanon of "Tripoli, Lebanon"
    score: float  # how sure it is that these words name a place, from 0 to 1
    is_qualified: bool = False


def find_places(text: Text, language: str | None = None, aliases: Mapping[str, Place] | None = None) -> list[Mention]:
    """In reading order. `aliases` are what analysts meant by a wording, by its `key_of`."""
    mentions = _find(text, language)
    return _with_aliases(text, mentions, aliases) if aliases else mentions


def locate(text: Text, tokens: range, entries: Sequence[Entry], language: str | None = None) -> Place:
    """The place meant by words that an extractor chose, whether or not they look like a place."""
    context = _context(text, language)
    spot = Spot(tokens, key_of(text.span(tokens.start, tokens.stop).text), tuple(entries), "at", reach=tokens)
    return context.place_of(spot, context.choose(spot))


@lru_cache(maxsize=2)
def _context(text: Text, language: str | None) -> "_Context":
    return _Context(text, language)


@lru_cache(maxsize=2)
def _find(text: Text, language: str | None) -> list[Mention]:
    return _context(text, language).mentions()


class _Context:
    """What a whole text says about where it is set."""

    def __init__(self, text: Text, language: str | None) -> None:
        self.text, self.language = text, language
        self.spots = list(Spotter(text, language).spots())
        self.outer: dict[int, Spot] = {}  # the qualifier of the spot that starts at a token
        for spot, following in pairwise(self.spots):
            self._link(spot, following)
        self.qualifiers = {spot.tokens.start for spot in self.outer.values()}
        self.dateline = self._dateline()
        self.pinned: dict[str, tuple[Entry, ...]] = {}  # a name keeps the sense in which it was first qualified
        self._narrow()
        # Votes for countries and provinces, by the name that cast them, so that no name votes for itself.
        self.votes: dict[str, Counter[str]] = defaultdict(Counter)
        self.support: Counter[str] = Counter()
        self._vote()

    def _link(self, inner: Spot, outer: Spot) -> None:
        text = self.text
        gap = text.words[inner.reach.stop : max(outer.reach.start, inner.reach.stop)]
        if len(gap) > 10 or text.sentence_of[inner.tokens.start] != text.sentence_of[outer.tokens.start]:
            return
        if gap == ["'", "s"] or (gap[:2] == ["'", "s"] and len(gap) < 6 and outer.designation):
            if _nested(outer, inner) or not outer.entries:
                self.outer[outer.tokens.start] = inner
            return
        is_bare = all(word in ",([." or word in listed("compass", self.language) for word in gap)
        if not (is_bare or (outer.cue and self._is_filler(gap))):
            return
        is_stated = bool(gap) and bool(outer.entries) and not outer.is_doubtful and self._states_area(inner, outer, gap)
        if _nested(inner, outer) or is_stated or (not inner.entries and outer.entries and not outer.is_doubtful):
            self.outer.setdefault(inner.tokens.start, outer)

    def _is_filler(self, gap: list[str]) -> bool:
        lists = [listed(name, self.language) for name in ("compass", "at", "near", "of", "articles", "settlements")]
        known = {word for phrases in lists for words in phrases for word in words} | {",", "(", "["}
        others = [word for word in gap if word not in known and not word[0].isdigit()]
        return len(others) <= (gap[:1] == [","]) and not any(word in listed("and", self.language) for word in others)

    def _states_area(self, inner: Spot, outer: Spot, gap: list[str]) -> bool:
        """Whether the text puts a town in a country or province where the index has no such town."""
        is_area = outer.entries[0].kind == "country" or outer.designation == "provinces"
        is_town = bool(inner.entries) and inner.entries[0].kind == "town" and bool(inner.cue) and not inner.is_doubtful
        following = self.text.word(outer.reach.stop)
        is_closed = not following.isalpha() or following in listed("at", self.language) or following in {"le", "el"}
        return (
            is_area
            and is_town
            and is_closed
            and (gap == [","] or inner.entries[0].prominence < _FAMOUS)
            and not inner.entries[0].is_capital
        )

    def _dateline(self) -> Spot | None:
        """ "QUETTA, Pakistan (AP) -" or "LIMA, 3 JAN 90 --", at the head of the text."""
        text = self.text
        for spot in self.spots[:4]:
            sentence = text.sentence_around(spot.tokens.start)
            if spot.tokens.start == sentence.start and text.sentence_of[sentence.start] < 3:
                last = self.outer.get(spot.tokens.start, spot).tokens.stop
                head = text.words[last : last + 12]
                is_shouted = (
                    text.cased and text.span(spot.tokens.start, spot.tokens.stop).text.isupper() and len(spot.key) > 3
                )
                if (
                    head
                    and not head[0].isalpha()
                    and head[0] != "'"
                    and (is_shouted or not {"(", "-", "–", "—", ":"}.isdisjoint(head))
                ):
                    return spot
        return None

    def _narrow(self) -> None:
        """Keeps, of a qualified name and its qualifier, the senses that fit together."""
        for spot in reversed(self.spots):
            if outer := self.outer.get(spot.tokens.start):
                pairs = _nested(spot, outer)
                spot.entries = tuple(dict.fromkeys(inner for inner, _ in pairs))
                outer.entries = tuple(dict.fromkeys(area for _, area in pairs)) or outer.entries
                if pairs:
                    spot.is_doubtful = outer.is_doubtful = (
                        spot.is_doubtful and outer.is_doubtful and not spot.cue and spot is not self.dateline
                    )
                self.pinned[spot.key] = spot.entries

    def _vote(self) -> None:
        for word in demonyms().keys() & set(self.text.words):
            self.votes[word][demonyms()[word]] = 1.0
        for spot in self.spots:
            entries = self._senses(spot)
            is_marked = (
                spot.cue or spot is self.dateline or spot.key in self.pinned or spot.tokens.start in self.qualifiers
            )
            if (
                not entries
                or spot.is_doubtful
                or not (
                    is_marked
                    or entries[0].kind == "country"
                    or (self.text.cased and entries[0].prominence > _WELL_KNOWN)
                )
            ):
                continue
            weights = [10 ** (entry.prominence / 2) for entry in entries[:8]]
            strength = (
                min(max(entries[0].prominence - 3, 0.5), 3) * (1.3 if spot is self.dateline else 1) / sum(weights)
            )
            votes: Counter[str] = Counter()
            for entry, weight in zip(entries, weights, strict=False):
                votes.update(dict.fromkeys(filter(None, (entry.country, entry.province)), strength * weight))
            self.votes[spot.key] |= votes
        for votes in self.votes.values():
            self.support.update(votes)

    def _senses(self, spot: Spot) -> tuple[Entry, ...]:
        is_free = (
            spot.tokens.start not in self.outer and spot.tokens.start not in self.qualifiers and not spot.designation
        )
        entries = self.pinned.get(spot.key, spot.entries) if is_free else spot.entries
        areas = tuple(entry for entry in entries if entry.kind in {"province", "district"})
        return areas if spot.designation == "provinces" and areas else entries

    def _backing(self, spot: Spot, area: str) -> float:
        own = self.votes[spot.key][area] if spot.key in self.votes else 0
        return min(self.support[area] - own, 3.5)

    def choose(self, spot: Spot) -> Entry | None:
        def fit(entry: Entry) -> float:
            context = self._backing(spot, entry.country) + 0.4 * self._backing(spot, entry.province)
            is_spoken = entry.country.lower() in _SPOKEN_IN.get(self.language or "", ())
            is_named_so = spot.designation == "settlements" and entry.kind == "town"
            return entry.prominence + context + 0.7 * is_spoken + is_named_so

        entries = self._senses(spot)[: _MOST_NAMESAKES * 5]
        best = max(entries, key=fit, default=None)
        if best and best.kind in {"province", "district"} and spot.designation != "provinces":
            # A province named after its chief town: the town is meant unless the text says otherwise.
            towns = (
                e
                for e in entries
                if e.kind == "town" and best.may_contain(e) and (e.is_main_name or e.population > 50_000)
            )
            best = next((town for town in towns if town.population > min(best.population / 200, 20_000)), best)
        if best and best.prominence < 4 and self._backing(spot, best.country) < 0.3 and spot.key not in self.pinned:
            # A village on another continent is less likely than one that the index lacks.
            return None if self._home_country(spot, at_least=2) else best
        return best

    def _home_country(self, spot: Spot, at_least: float = 0.9) -> str | None:
        countries = (area for area in self.support if len(area) == 2 and self._backing(spot, area) >= at_least)
        return max(countries, key=self.support.__getitem__, default=None)

    def mentions(self) -> list[Mention]:
        found = []
        for spot in self.spots:
            entry = self.choose(spot)
            if score := self._score(spot, entry):
                role: Role = "site" if spot.cue in {"at", "near"} else "other"
                role = (
                    "dateline"
                    if spot is self.dateline
                    else "qualifier"
                    if spot.tokens.start in self.qualifiers
                    else role
                )
                found.append(
                    Mention(self.place_of(spot, entry), spot.tokens, role, score, spot.tokens.start in self.outer)
                )
        return found

    def _score(self, spot: Spot, entry: Entry | None) -> float:
        is_tied = spot.tokens.start in self.outer or spot.tokens.start in self.qualifiers
        is_cued = spot.cue in {"at", "near"} or bool(spot.designation) or spot is self.dateline
        if not entry:
            is_sure = is_tied or bool(spot.designation)
            return (
                0
                if spot.is_doubtful
                else 0.8
                if is_sure
                else 0.4
                if (is_cued and self.text.cased) or spot.cue == "near"
                else 0
            )
        is_local = self._backing(spot, entry.country) >= 0.9
        if spot.is_doubtful:
            is_insisted = self.text.cased and is_cued and (entry.prominence > _WELL_KNOWN or is_local)
            is_insisted = is_insisted or (
                is_cued
                and (
                    entry.kind == "country" or (bool(spot.designation) and is_local and entry.prominence > _WELL_KNOWN)
                )
            )
            return 0.6 if is_insisted or spot is self.dateline else 0
        evidence = entry.prominence + 2.5 * is_tied + 1.5 * is_cued + 0.5 * (spot.cue == "towards") + 1.0 * is_local
        evidence += 0.7 * (" " in spot.key) + (
            0.8 if self.text.cased and spot.tokens.start != self.text.sentence_around(spot.tokens.start).start else 0
        )
        if not self.text.cased and entry.prominence < _FAMOUS:
            following = self.text.word(spot.reach.stop)
            is_closed = not following.isalpha() or following in listed("function words", self.language)
            evidence += (
                (1.0 if spot.cue and is_closed else 0) - 1.5 * looks_ordinary(spot.key) - 0.7 * (len(spot.key) < 5)
            )
        return min(evidence / 8, 1) if evidence >= (4.8 if self.text.cased else 5.4) else 0

    def place_of(self, spot: Spot, entry: Entry | None) -> Place:
        span = self.text.span(spot.tokens.start, spot.tokens.stop)
        written = " ".join(span.text.split())
        name = capwords(written) if written.isupper() or written.islower() else written
        if not entry:
            return self._surroundings(spot).but(name=name, span=span)
        place = entry.as_place()
        if entry.kind == "country" or (name != written and entry.is_main_name) or len(spot.key.replace(" ", "")) <= 2:
            name = entry.name
        precision = "near" if spot.cue == "near" and entry.kind == "town" else place.precision
        return place.but(name=name, precision=precision, span=span)

    def _surroundings(self, spot: Spot) -> Place:
        """For a place that the index lacks: the nearest larger place that the text gives."""
        outer: Spot | None = spot
        for _ in range(4):
            outer = self.outer.get(outer.tokens.start) if outer else None
            if outer and (entry := self.choose(outer)):
                around = self.place_of(outer, entry)
                within = () if entry.kind == "country" else tuple(dict.fromkeys((around.name, *around.within)))
                return around.but(within=within, precision="near" if entry.kind == "town" else around.precision)
        return Place("", country=self._home_country(spot))


def _nested(inner: Spot, outer: Spot) -> list[tuple[Entry, Entry]]:
    """The senses in which the first lies in the second, or beside it."""
    is_near = outer.cue == "near"
    return [
        (entry, area)
        for area in outer.entries[:_MOST_NAMESAKES]
        if area.kind != "town" or is_near or area.prominence > _FAMOUS
        for entry in inner.entries
        if area.may_contain(entry)
        or (area.kind == entry.kind == "town" and _is_close(area, entry, 2 if is_near else 0.3))
    ]


def _is_close(one: Entry, other: Entry, degrees: float) -> bool:
    apart = abs((one.lat or 0) - (other.lat or 0)) + abs((one.lon or 0) - (other.lon or 0))
    return one.country == other.country and 0 < apart < degrees and (degrees > 1 or one.population > other.population)


def _with_aliases(text: Text, mentions: list[Mention], aliases: Mapping[str, Place]) -> list[Mention]:
    """What analysts meant by a wording replaces the index's guess, unless the text itself says where it is."""
    covering = {index: mention for mention in mentions for index in mention.tokens}
    found, index = [], 0
    while index < len(text.words):
        mention, taught = covering.get(index), _alias_at(text, index, aliases)
        if taught and mention and len(taught.tokens) <= len(mention.tokens):
            is_overruled = mention.is_qualified and mention.place.country != taught.place.country
            taught = (
                None
                if is_overruled or len(taught.tokens) < len(mention.tokens)
                else replace(mention, place=taught.place)
            )
        if chosen := taught or (mention if mention and mention.tokens.start == index else None):
            found.append(chosen)
        index = chosen.tokens.stop if chosen else index + 1
    return found


def _alias_at(text: Text, first: int, aliases: Mapping[str, Place]) -> Mention | None:
    key, found = "", None
    for index in range(first, min(first + _LONGEST_ALIAS, len(text.words))):
        if text.words[index].isalnum():
            key = f"{key} {text.words[index]}".lstrip()
            if key in aliases:
                found = Mention(
                    aliases[key].but(span=text.span(first, index + 1)), range(first, index + 1), "site", 1.0
                )
        elif not key:
            break
    return found
