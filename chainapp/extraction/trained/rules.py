"""The desk's gazetteers, which the networks read as features."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

from chainapp.chain.knowledge import Knowledge
from chainapp.events import STARTING_TYPES
from chainapp.extraction.rules.extraction import RuleExtractor
from chainapp.extraction.rules.names import register_of
from chainapp.extraction.rules.triggers import Hit, TriggerIndex
from chainapp.nlp.tokens import Text
from chainapp.nlp.word_lists import LANGUAGES


class Rules:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.extractor = RuleExtractor(knowledge)
        self.register = register_of(knowledge.actors)
        shipped = map(knowledge.current_type, STARTING_TYPES.parents)
        self._types = {*shipped, *(trigger.type for trigger in knowledge.added_triggers)}
        self._types |= {cues.type for heirs in knowledge.heirs.values() for cues in heirs.candidates}
        self._triggers = cache(lambda language: TriggerIndex(knowledge, language))

    def cover(self, type_: str, language: str) -> bool:
        """Whether the rules know this type and language, so that their silence means something."""
        return type_ in self._types and language in LANGUAGES

    def renamed(self, types: Sequence[str]) -> tuple[str, ...]:
        """A model's types as the desk now calls them. One that was merged into another keeps its own name."""
        names = list(types)
        for at, name in enumerate(names):
            if (current := self.knowledge.current_type(name)) and current not in names:
                names[at] = current
        return tuple(names)

    def hits(self, text: Text, language: str) -> list[Hit]:
        found = self._triggers(language).find(text) if language in LANGUAGES else []
        return [replace(hit, type=hit.desk_type(self.knowledge)) for hit in found]


rules_of = lru_cache(maxsize=4)(Rules)
