"""Toponym resolution: choosing among namesakes, by what the whole text says about where it is set."""

from collections import Counter, defaultdict
from string import capwords

from chainapp.events import Place
from chainapp.events.comparison import spelling_key
from chainapp.nlp.datelines import agency_in
from chainapp.nlp.places.countries import are_neighbours
from chainapp.nlp.places.entry import WELL_KNOWN, PlaceEntry
from chainapp.nlp.places.qualifiers import is_dateline, qualifiers_of, share_prepositions
from chainapp.nlp.places.spots import Designation, Spot
from chainapp.nlp.places.spotting import Spotter
from chainapp.nlp.places.vocabulary import demonyms
from chainapp.nlp.tokens import word_set
from chainapp.nlp.wording import Wording

_SPOKEN_IN = {
    "es": word_set("es mx co ar pe ve cl ec gt cu bo do hn py sv ni cr pa uy pr gq"),
    "fr": word_set("fr be ch ca lu ht ml bf ne td sn gn ci tg bj cm cf cg cd ga mg dz ma tn mr bi dj lb"),
}
_STRONGEST_BACKING = 3.5  # in powers of ten, like prominence
_OBSCURE, _MODEST = 4.0, 5.2  # prominence
# By the noun that a nationality describes. "The Lebanese city" says more of the scene than "Lebanese troops" do.
_NATIONALITY_VOTES = {"settlements": 3, "provinces": 3, "home authorities": 2, "forces": 1.5}
_AREAS = frozenset({"province", "district"})


class Context:
    """Each name votes for the countries and provinces that it may mean, and is then read by the others' votes."""

    def __init__(self, wording: Wording) -> None:
        self.wording, self.text = wording, wording.text
        self.agency = agency_in(self.text.raw)
        self.spots = list(Spotter(wording).spots())
        share_prepositions(wording, self.spots)
        self.outer = qualifiers_of(wording, self.spots)
        self.qualifiers = {spot.tokens.start for spot in self.outer.values()}
        datelines = (spot for spot in self.spots[:8] if is_dateline(wording, spot, self.outer.get(spot.tokens.start)))
        self.dateline = next((spot for spot in datelines if spot.entries or self.is_tied(spot)), None)
        # A name keeps the sense in which it was first qualified.
        self._pinned = {spot.key: spot.entries for spot in reversed(self.spots) if spot.tokens.start in self.outer}
        self._votes: dict[str, Counter[str]] = defaultdict(Counter)
        self._support: Counter[str] = Counter()
        self._count_votes()
        self._chosen: dict[tuple[str, Designation | None, tuple[PlaceEntry, ...]], PlaceEntry | None] = {}

    def is_tied(self, spot: Spot) -> bool:
        return spot.tokens.start in self.outer or spot.tokens.start in self.qualifiers

    def backing(self, spot: Spot, area: str) -> float:
        """How strongly the rest of the text points to a country or province."""
        if not (support := self._support.get(area)):
            return 0
        own = self._votes[spot.key].get(area, 0) if spot.key in self._votes else 0
        return min(support - own, _STRONGEST_BACKING)

    def choose(self, spot: Spot) -> PlaceEntry | None:
        entries = self._senses(spot)
        question = spot.key, spot.designation, entries
        if question not in self._chosen:
            self._chosen[question] = self._best_of(spot, entries) if entries else None
        return self._chosen[question]

    def _best_of(self, spot: Spot, entries: tuple[PlaceEntry, ...]) -> PlaceEntry | None:
        best = max(entries, key=lambda entry: self._fit(spot, entry)) if entries[1:] else entries[0]
        if spot.designation != "provinces":
            best = best.seat_among(entries)
        return None if self._is_stray(spot, best) else best

    def _is_stray(self, spot: Spot, entry: PlaceEntry) -> bool:
        """Whether the entry is a village on another continent, and so less likely than one that the index lacks."""
        is_slight = spot.designation == "settlements" or not (entry.is_main_name or self.text.cased)
        if entry.prominence >= (_MODEST if is_slight else _OBSCURE) or spot.key in self._pinned:
            return False
        return self.is_abroad(spot, entry)

    def is_abroad(self, spot: Spot, entry: PlaceEntry) -> bool:
        """Whether the rest of the text is clearly set in another country, and says next to nothing of this one."""
        home = self._home_country(spot, at_least=2) if self.backing(spot, entry.country) < 0.3 else None
        return bool(home) and not (entry.population > 10_000 and are_neighbours(entry.country, home))

    def place_of(self, spot: Spot, entry: PlaceEntry | None) -> Place:
        """The entry as a Place, under the text's name for it unless it is a country or an abbreviation."""
        span = self.text.span(spot.tokens.start, spot.tokens.stop)
        written = " ".join(span.text.split())
        name = capwords(written) if written.isupper() or written.islower() else written
        if spot.key == f"le {spelling_key(name)}":
            name = f"Le {name}"
        if not entry:
            return self._surroundings(spot).but(name=name, span=span)
        is_abbreviated = entry.country == "US" and entry.kind == "province"
        # GeoNames restores the accents that capitals lose, but its scholarly marks ("Rafaḩ") would only puzzle.
        restores_accents = name != written and entry.is_main_name and max(entry.name) <= "ÿ"
        if entry.kind == "country" or is_abbreviated or restores_accents:
            name = entry.name
        place = entry.as_place()
        is_near = spot.cue == "near" and entry.kind == "town"
        return place.but(name=name, precision="near" if is_near else place.precision, span=span)

    def _count_votes(self) -> None:
        text, wording, nationalities = self.text, self.wording, demonyms()
        for index in [index for index, word in enumerate(text.words) if word in nationalities]:
            noun = index + 1 if wording.language == "en" else index - 1
            strength = next((votes for name, votes in _NATIONALITY_VOTES.items() if wording.starts(name, noun)), 1)
            self._votes[text.words[index]] |= Counter({nationalities[text.words[index]]: strength})
        voters = {
            (spot.key, spot is self.dateline, self._senses(spot)): spot for spot in self.spots if self._may_vote(spot)
        }
        for spot in voters.values():
            self._votes[spot.key] |= self._ballot(spot)
        for votes in self._votes.values():
            self._support.update(votes)

    def _may_vote(self, spot: Spot) -> bool:
        entries = self._senses(spot)
        if not entries or spot.is_doubtful:
            return False
        is_plain = entries[0].kind == "country" or (self.text.cased and entries[0].prominence > WELL_KNOWN)
        return is_plain or bool(spot.cue) or spot is self.dateline or self.is_tied(spot)

    def _ballot(self, spot: Spot) -> Counter[str]:
        entries = self._senses(spot)[:8]
        weights = [10 ** (entry.prominence / 2) for entry in entries]
        strength = min(max(entries[0].prominence - 3, 0.5), 3) * (1.3 if spot is self.dateline else 1)
        votes: Counter[str] = Counter()
        for entry, weight in zip(entries, weights, strict=True):
            votes.update(dict.fromkeys(filter(None, (entry.country, entry.province)), strength * weight / sum(weights)))
        return votes

    def _senses(self, spot: Spot) -> tuple[PlaceEntry, ...]:
        is_free = not (self.is_tied(spot) or spot.designation)
        entries = self._pinned.get(spot.key, spot.entries) if is_free else spot.entries
        if spot.designation == "provinces":
            return tuple(entry for entry in entries if entry.kind in _AREAS) or entries
        return entries

    def _fit(self, spot: Spot, entry: PlaceEntry) -> float:
        backing = self.backing(spot, entry.country) + 0.4 * self.backing(spot, entry.province)
        is_spoken = entry.country.lower() in _SPOKEN_IN.get(self.wording.language, ())
        is_called_a_town = (spot.designation == "settlements" or spot.cue == "near") and entry.kind == "town"
        # A small namesake of a city needs more than a hint.
        is_known_so = entry.is_main_name or entry.population > 500_000  # Odesa is still called Odessa
        renown = is_known_so * min(max(entry.prominence - WELL_KNOWN, 0) * 2.2, 1.3)
        return entry.prominence + backing + 0.7 * is_spoken + is_called_a_town + renown

    def _home_country(self, spot: Spot, at_least: float) -> str | None:
        countries = (area for area in self._support if "." not in area and self.backing(spot, area) >= at_least)
        return max(countries, key=self._support.__getitem__, default=None)

    def _surroundings(self, spot: Spot) -> Place:
        """For a place that the index lacks: the nearest larger place that the text gives."""
        outer = spot
        for _ in range(4):
            outer = self.outer.get(outer.tokens.start, outer)
            if outer is not spot and (entry := self.choose(outer)):
                return somewhere_in(self.place_of(outer, entry))
        written_in = self.choose(self.dateline) if self.dateline else None
        return Place("", country=self._home_country(spot, at_least=1.6) or (written_in.country if written_in else None))


def somewhere_in(area: Place) -> Place:
    """An unnamed place, known no better than the area around it."""
    within = () if area.precision == "country" else tuple(dict.fromkeys((area.name, *area.within)))
    return area.but(name="", within=within, precision="near" if area.precision == "town" else area.precision)
