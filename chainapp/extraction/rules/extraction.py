"""From a text to its events, by rule: triggers, then clauses, then stories, then their fields."""

from collections.abc import Container
from datetime import date

from chainapp.chain.knowledge import Knowledge
from chainapp.events import Event, Place
from chainapp.extraction.rules.clauses import clauses_of
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.implied import implied_hits
from chainapp.extraction.rules.names import register_of
from chainapp.extraction.rules.participants import participants_of
from chainapp.extraction.rules.slot_filling import event_of
from chainapp.extraction.rules.stories import stories_of
from chainapp.extraction.rules.titles import may_add, without_heading
from chainapp.extraction.rules.triggers import ALL, Hit, TriggerIndex
from chainapp.extraction.rules.type_refinement import refined_type
from chainapp.nlp.tokens import Text, analyse


class RuleExtractor:
    def __init__(self, knowledge: Knowledge, verbs: str = ALL, nouns: str = ALL) -> None:
        self.knowledge, self.verbs, self.nouns = knowledge, verbs, nouns
        self._register = register_of(knowledge.actors)
        self._triggers: dict[str, TriggerIndex] = {}

    def events(self, raw: str, language: str, published: date | None, title: str = "") -> list[Event]:
        events = self._read(analyse(raw), language, published)
        if may_add(title, raw, events, language):
            heading = f"{title}\n\n"
            headed = self._read(analyse(heading + raw), language, published)
            events = [without_heading(event, len(heading)) for event in headed]
        return list(map(_unplaced, events))

    def events_in(self, sentences: Container[int], text: Text, language: str, published: date | None) -> list[Event]:
        """The events whose triggers are in these sentences. Their details may come from anywhere in the text."""
        return list(map(_unplaced, self._read(text, language, published, sentences)))

    def _read(
        self, text: Text, language: str, published: date | None, sentences: Container[int] | None = None
    ) -> list[Event]:
        def inside(hits: list[Hit]) -> list[Hit]:
            return [hit for hit in hits if sentences is None or text.sentence_of[hit.tokens.start] in sentences]

        if language not in self._triggers:
            self._triggers[language] = TriggerIndex(self.knowledge, language, self.verbs, self.nouns)
        context = RuleContext(text, language, published, self.knowledge.places_by_key)
        clauses = clauses_of(context, inside(self._triggers[language].find(text)), self._register)
        if self.verbs == ALL and not any(clause.hits for clause in clauses):
            clauses = clauses_of(context, inside(implied_hits(context)), self._register)
        events = []
        for story in stories_of(context, clauses):
            story.type = refined_type(context, story)
            events.append(event_of(context, story, participants_of(context, story, self._register)))
        return list(filter(None, map(self.knowledge.under_current_types, events)))


def _unplaced(event: Event) -> Event:
    """The event without coordinates, which are the geocoder's work unless only the title names the place."""

    def named(place: Place) -> Place:
        return Place(place.name, span=place.span) if place.span else place

    others = event.runners_up.but(place=tuple(map(named, event.runners_up.place)))
    return event.but(place=event.place and named(event.place), runners_up=others)
