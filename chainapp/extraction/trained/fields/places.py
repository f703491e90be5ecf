"""Candidates for an event's place: one that the text names, or just a country that it points to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p, log10
from typing import get_args

from chainapp.events import Place, Precision
from chainapp.events.comparison import spelling_key
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import Features
from chainapp.extraction.trained.fields.mentions import MOST_OPTIONS, agreement, context_features, mention_features
from chainapp.nlp.places.countries import country_name
from chainapp.nlp.places.index import named
from chainapp.nlp.places.mentions import PlaceMention, Role
from chainapp.nlp.places.vocabulary import demonyms

_CLOSE = 0.35  # degrees, about the width of a large city


@dataclass(frozen=True)
class _Option:
    place: Place
    mentions: Sequence[PlaceMention] = ()
    best: PlaceMention | None = None
    pull: float = 0  # how strongly its best mention ties it to the event
    size: float = 0  # the logarithm of its population

    def is_close_to(self, other: "_Option") -> bool:
        here, there = self.place, other.place
        if here is there or here.lat is None or here.lon is None or there.lat is None or there.lon is None:
            return False
        return abs(here.lat - there.lat) + abs(here.lon - there.lon) < _CLOSE


def options(candidate: EventCandidate) -> list[tuple[Place | None, Features]]:
    scene = _Scene(candidate)
    ranked = [(option.place, scene.features(option, rank)) for rank, option in enumerate(scene.options)]
    return [*ranked, (None, scene.features(_Option(Place("")), len(ranked)))]


class _Scene:
    """All the places of a text, as they stand to one event."""

    def __init__(self, candidate: EventCandidate) -> None:
        self.candidate = candidate
        mentions = candidate.first_pass.rule_candidates.places
        by_place = defaultdict(list)
        for mention in mentions:
            by_place[mention.place.name, mention.place.country].append(mention)
        self.options = sorted(map(self._option, by_place.values()), key=lambda option: -option.pull)[:MOST_OPTIONS]
        self.countries = Counter(mention.place.country for mention in mentions)
        self.countries.update(filter(None, map(demonyms().get, candidate.first_pass.doc.text.words)))
        named_countries = {option.place.country for option in self.options if option.place.precision == "country"}
        self.options += [
            _Option(Place(country_name(country), country=country, precision="country"))
            for country, _ in self.countries.most_common(3)
            if country and country not in named_countries
        ]
        self.dateline = next((mention.place for mention in mentions if mention.role == "dateline"), None)
        self.top_pull = max((option.pull for option in self.options), default=0)
        self.town_pull = max((one.pull for one in self.options if one.place.precision != "country"), default=0)

    def _option(self, mentions: list[PlaceMention]) -> _Option:
        sentence_of, focus = self.candidate.first_pass.doc.text.sentence_of, self.candidate.focus
        pulls = [
            one.score * focus[sentence_of[one.tokens.start]] * (1 if one.role == "site" else 0.3) for one in mentions
        ]
        best = mentions[pulls.index(max(pulls))]
        people = (entry.population for entry in named(spelling_key(best.place.name)) if entry.lat == best.place.lat)
        return _Option(best.place, mentions, best, max(pulls), log10(1 + next(people, 0)))

    def features(self, option: _Option, rank: int) -> Features:
        candidate, place, best = self.candidate, option.place, option.best
        others = [other for other in self.options if other is not option]
        close = [other for other in others if option.is_close_to(other)]
        numbers = [
            not place.name,
            *(place.precision == precision for precision in get_args(Precision)),
            *(any(mention.role == role for mention in option.mentions) for role in get_args(Role)),
            *(best is not None and best.role == role for role in get_args(Role)),
            max((mention.score for mention in option.mentions), default=0) * 2,
            any(mention.is_qualified for mention in option.mentions),
            option.size / 3,
            option.size > 0,
            log1p(len(close)),
            any(other.size > option.size for other in close),
            self.dateline is None,
            self.dateline is not None and self.dateline.country == place.country,
            self.top_pull * 2,
            self.town_pull * 2,
            self.town_pull / candidate.focus[candidate.anchor],
            option.pull / (self.top_pull or 1) * 2,
            log1p(rank),
            log1p(len(others)),
            log1p(candidate.anchor) / 2,
            log1p(len(candidate.focus)) / 2,
            self.countries[place.country] / (self.countries.total() or 1) * 2,
            max((other.pull for other in others if place.name in other.place.within), default=0) * 2,
            max((other.pull for other in others if other.place.country == place.country), default=0) * 2,
            any(other.place.name in place.within for other in others),
            *agreement(candidate, lambda event: (event.place.name if event.place else "") == place.name),
            *mention_features(candidate, [mention.tokens for mention in option.mentions]),
        ]
        cues = {
            cue
            for mention in (best, *option.mentions[:2])
            if mention
            for cue in context_features(candidate, mention.tokens)
        }
        cues |= {f"{subject} at {place.name}" for subject in candidate.subjects}
        # Words such as "here" and "this capital" tie an event to the dateline.
        if any(mention.role == "dateline" for mention in option.mentions):
            cues |= {f"dateline {word}" for word in candidate.wording}
        elif place.precision == "country":
            cues |= {f"country {word}" for word in candidate.wording}
        return [
            f"is {place.name}",
            f"in {place.country}",
            f"{place.precision} {candidate.type}",
            *sorted(cues),
        ], numbers
