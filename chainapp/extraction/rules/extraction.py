"""From a text to its events, by rule: triggers, then clauses, then stories, then their fields."""

import math
from collections.abc import Container
from datetime import date

from chainapp.chain.knowledge import Knowledge
from chainapp.events import Event, Place
from chainapp.extraction.rules.clauses import Clause, clauses_of
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.implied import implied_hits, stand_in
from chainapp.extraction.rules.inheritance import inherited
from chainapp.extraction.rules.names import register_of
from chainapp.extraction.rules.participants import participants_of
from chainapp.extraction.rules.plausibility import LIKELY
from chainapp.extraction.rules.slot_filling import event_of
from chainapp.extraction.rules.stories import Story, stories_of, story_from
from chainapp.extraction.rules.titles import may_add, without_heading
from chainapp.extraction.rules.triggers import ALL, Hit, TriggerIndex, base_type
from chainapp.extraction.rules.type_refinement import naming_hit, refined_type
from chainapp.nlp.tokens import Text, analyse

_GIVEN = 1.0  # the log-odds of an event that the caller vouches for
_ON_TOPIC = 1.0  # the prior log-odds that a desk with one subject adds, since most of what it reads is about that


class RuleExtractor:
    def __init__(self, knowledge: Knowledge, verbs: str = ALL, nouns: str = ALL, wariness: float = 1) -> None:
        """`wariness` multiplies the odds that an event needs."""
        is_specialist = sum(map(any, knowledge.heirs.values())) == 1
        self._least = LIKELY + math.log(wariness) - _ON_TOPIC * is_specialist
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

    def event_at(self, raw: str, language: str, published: date | None, sentence: int, type_: str) -> Event:
        """The event of a desk's type that a sentence tells of, with or without a trigger. Its place is on the map."""
        text = analyse(raw)
        context = RuleContext(text, language, published, self.knowledge.places_by_key)
        tokens, base = text.sentences[sentence], base_type(self.knowledge, type_)
        hits = self._index(language).find(text)
        lead = Clause(tokens, [stand_in(context, tokens, hits, base)], base, _GIVEN)
        others = clauses_of(context, hits, self._register) or [Clause(other) for other in text.sentences]
        story = story_from(context, lead, others)
        story.type = base
        event = event_of(context, story, participants_of(context, story, self._register))
        span = text.span(lead.trigger.tokens.start, lead.trigger.tokens.stop)
        return event.but(type=type_, type_span=span, runners_up=event.runners_up.but(type=()))

    def _index(self, language: str) -> TriggerIndex:
        if language not in self._triggers:
            self._triggers[language] = TriggerIndex(self.knowledge, language, self.verbs, self.nouns)
        return self._triggers[language]

    def _read(
        self, text: Text, language: str, published: date | None, sentences: Container[int] | None = None
    ) -> list[Event]:
        def inside(hits: list[Hit]) -> list[Hit]:
            return [hit for hit in hits if sentences is None or text.sentence_of[hit.tokens.start] in sentences]

        context = RuleContext(text, language, published, self.knowledge.places_by_key)
        clauses = clauses_of(context, inside(self._index(language).find(text)), self._register)
        if self.verbs == ALL and not any(clause.hits for clause in clauses):
            clauses = clauses_of(context, inside(implied_hits(context)), self._register)
        events = [self._event(context, story) for story in stories_of(context, clauses, self._least)]
        return list(filter(None, map(self.knowledge.under_current_types, events)))

    def _event(self, context: RuleContext, story: Story) -> Event:
        own = naming_hit(self.knowledge, story)
        story.type = own.type if own else refined_type(context, story)
        event = event_of(context, story, participants_of(context, story, self._register))
        if not own:
            return inherited(event, context.text, self.knowledge)
        span, others = context.text.span(own.tokens.start, own.tokens.stop), (event.type, *event.runners_up.type)
        return event.but(
            type=own.desk_type(self.knowledge), type_span=span, runners_up=event.runners_up.but(type=others)
        )


def _unplaced(event: Event) -> Event:
    """The event without coordinates, which are the geocoder's work unless only the title names the place."""

    def named(place: Place) -> Place:
        return Place(place.name, span=place.span) if place.span else place

    others = event.runners_up.but(place=tuple(map(named, event.runners_up.place)))
    return event.but(place=event.place and named(event.place), runners_up=others)
