from collections.abc import Mapping
from functools import cached_property
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.gazetteers.extraction import RuleExtractor
from chainapp.gazetteers.triggers import ALL
from chainapp.places.index import open_index
from chainapp.text.lexicon import LANGUAGES

_LISTS = (ALL, "bombing", "shooting", "kidnapping", "none")


class Gazetteer(Service):
    """Finds events by lists of trigger verbs and nouns, and fills them in by rule."""

    name = "gazetteer"
    stage = Stage.EXTRACT
    requires = frozenset({"text", "language"})
    uses = frozenset({"published"})
    provides = frozenset({"events"})
    parameters = {"verbs": _LISTS, "nouns": _LISTS}

    def suits(self, resource: Resource) -> bool:
        return resource.language in LANGUAGES

    def prepare(self) -> None:
        open_index()

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if not (resource.language and self.suits(resource)):
            return {}
        return {
            "events": tuple(
                self._extractor.events(resource.text, resource.language, resource.published_on, **parameters)
            )
        }

    @cached_property
    def _extractor(self) -> RuleExtractor:
        return RuleExtractor(self.knowledge)
