from collections.abc import Mapping
from typing import Any

from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.extraction.rules.extraction import RuleExtractor
from chainapp.extraction.rules.triggers import ALL
from chainapp.nlp.places.index import open_index
from chainapp.nlp.word_lists import LANGUAGES

_LISTS = (ALL, "bombing", "shooting", "kidnapping", "none")


class Gazetteer(Service):
    """Finds events by lists of trigger verbs and nouns, and fills them in by rule."""

    name = "gazetteer"
    stage = Stage.EXTRACT
    requires = frozenset({"text", "language"})
    uses = frozenset({"published", "title"})
    provides = frozenset({"events"})
    parameters = {"verbs": _LISTS, "nouns": _LISTS}

    def __init__(self, knowledge: Knowledge) -> None:
        super().__init__(knowledge)
        self._extractors: dict[tuple[str, str], RuleExtractor] = {}

    def suits(self, resource: Resource) -> bool:
        return resource.language in LANGUAGES

    def prepare(self) -> None:
        open_index()

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if not (resource.language and self.suits(resource)):
            return {}
        extractor = self._extractor(parameters.get("verbs", ALL), parameters.get("nouns", ALL))
        events = extractor.events(resource.text, resource.language, resource.published_on, resource.title)
        return {"events": tuple(events)}

    def _extractor(self, verbs: str, nouns: str) -> RuleExtractor:
        if (verbs, nouns) not in self._extractors:
            self._extractors[verbs, nouns] = RuleExtractor(self.knowledge, verbs, nouns, self.knowledge.wariness)
        return self._extractors[verbs, nouns]
