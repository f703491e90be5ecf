"""From a text to its events, by rule: triggers, then clauses, then stories, then their fields."""

from datetime import date

from chainapp.chain.knowledge import Knowledge
from chainapp.events import Event
from chainapp.gazetteers.clauses import clauses_of
from chainapp.gazetteers.filling import event_of
from chainapp.gazetteers.names import register_of
from chainapp.gazetteers.participants import Casting
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.stories import stories_of
from chainapp.gazetteers.triggers import ALL, TriggerIndex
from chainapp.text.tokens import analyse


class RuleExtractor:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.register = register_of(knowledge.actors)
        self._indexes: dict[tuple[str, str, str], TriggerIndex] = {}

    def triggers(self, language: str, verbs: str = ALL, nouns: str = ALL) -> TriggerIndex:
        if (key := (language, verbs, nouns)) not in self._indexes:
            self._indexes[key] = TriggerIndex(self.knowledge, *key)
        return self._indexes[key]

    def events(
        self, raw: str, language: str, published: date | None, verbs: str = ALL, nouns: str = ALL
    ) -> list[Event]:
        text = analyse(raw)
        if not (hits := self.triggers(language, verbs, nouns).find(text)):
            return []
        reading = Reading(text, language, published, self.knowledge.places_by_key)
        casting = Casting(reading, self.register)
        events = (event_of(reading, story, casting) for story in stories_of(reading, clauses_of(reading, hits)))
        return [renamed for event in events if (renamed := self.knowledge.under_current_types(event))]
