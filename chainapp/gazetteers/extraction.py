"""From a text to its events, by rule: triggers, then clauses, then stories, then their fields."""

from datetime import date

from chainapp.chain.knowledge import Knowledge
from chainapp.events import Event
from chainapp.gazetteers.clauses import clauses_of
from chainapp.gazetteers.filling import event_of
from chainapp.gazetteers.names import register_of
from chainapp.gazetteers.participants import participants_of
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.refining import refined_type
from chainapp.gazetteers.stories import stories_of
from chainapp.gazetteers.triggers import ALL, TriggerIndex
from chainapp.places.mentions import find_places
from chainapp.text.tokens import analyse


class RuleExtractor:
    def __init__(self, knowledge: Knowledge, verbs: str = ALL, nouns: str = ALL) -> None:
        self.knowledge, self.verbs, self.nouns = knowledge, verbs, nouns
        self._register = register_of(knowledge.actors)
        self._triggers: dict[str, TriggerIndex] = {}

    def events(self, raw: str, language: str, published: date | None, title: str = "") -> list[Event]:
        """The title is no part of the text that spans index, so it only supplies what the text leaves out."""
        events = self._read(raw, language, published)
        if title and events and not events[0].place:
            places = find_places(analyse(title), language, self.knowledge.places_by_key)
            events[0] = events[0].but(place=next((found.place.but(span=None) for found in places), None))
        return events

    def _read(self, raw: str, language: str, published: date | None) -> list[Event]:
        if language not in self._triggers:
            self._triggers[language] = TriggerIndex(self.knowledge, language, self.verbs, self.nouns)
        text = analyse(raw)
        if not (hits := self._triggers[language].find(text)):
            return []
        reading = Reading(text, language, published, self.knowledge.places_by_key)
        events = []
        for story in stories_of(reading, clauses_of(reading, hits)):
            story.type = refined_type(reading, story)
            events.append(event_of(reading, story, participants_of(reading, story, self._register)))
        return list(filter(None, map(self.knowledge.under_current_types, events)))
