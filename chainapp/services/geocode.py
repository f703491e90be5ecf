from collections.abc import Mapping
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.events import Event, Place
from chainapp.events.comparison import spelling_key
from chainapp.nlp.places.countries import country_name
from chainapp.nlp.places.index import open_index
from chainapp.nlp.places.lookup import resolve
from chainapp.nlp.places.mentions import find_places, locate
from chainapp.nlp.tokens import Text, analyse


class Geocode(Service):
    """Gives the places of any extractor's events a country, coordinates and a precision."""

    name = "geocode"
    stage = Stage.ENRICH
    requires = frozenset({"text", "events"})
    uses = frozenset({"language"})
    provides = frozenset({"events"})

    def suits(self, resource: Resource) -> bool:
        return any(event.place or event.runners_up.place for event in resource.events)

    def prepare(self) -> None:
        open_index()

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        geocoder = _Geocoder(analyse(resource.text), resource.language, self.knowledge.places_by_key)
        return {"events": tuple(map(geocoder.placed, resource.events))}


class _Geocoder:
    def __init__(self, text: Text, language: str | None, aliases: Mapping[str, Place]) -> None:
        self.text, self.language, self.aliases = text, language, aliases
        mentions = find_places(text, language, aliases)
        self.at_token = {index: mention.place for mention in mentions for index in mention.tokens}
        self.by_name = {spelling_key(m.place.span.text): m.place for m in reversed(mentions) if m.place.span}

    def placed(self, event: Event) -> Event:
        place = event.place and self._resolved(event.place)
        others = {(other.name, other.country): other for other in map(self._resolved, event.runners_up.place)}
        if place:
            others.pop((place.name, place.country), None)
        return event.but(place=place, runners_up=event.runners_up.but(place=tuple(others.values())))

    def _resolved(self, place: Place) -> Place:
        """Geocode a place, within any country that the extractor gave, which may have read more than the text."""
        if place.lat is not None:
            return place
        found = self._as_written(place)
        if not place.country or found.country == place.country:
            return found
        namesake = resolve(f"{place.name}, {country_name(place.country)}")
        return namesake.but(span=place.span) if namesake and namesake.country == place.country else place

    def _as_written(self, place: Place) -> Place:
        key = spelling_key(place.name)
        if not place.span:
            return (
                self.by_name.get(key)
                or self.aliases.get(key)
                or resolve(", ".join([place.name, *place.within]))
                or place
            )
        tokens = self.text.tokens_in(place.span)
        # An extractor may have taken more than the name: "the town of Gao".
        if mentioned := next((self.at_token[index] for index in tokens if index in self.at_token), None):
            return mentioned
        return locate(self.text, tokens, self.language)
