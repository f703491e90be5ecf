from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from chainapp.chain.knowledge import Example, Model
from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage, Trainable
from chainapp.extraction.fields.filling import FieldFiller, extracted_fields
from chainapp.extraction.fields.model import NO_REVIEWS, FieldModel
from chainapp.extraction.trained.doc import Doc, DocContext
from chainapp.extraction.trained.features import with_odds_times
from chainapp.extraction.trained.rules import rules_of
from chainapp.nlp.places.index import open_index
from chainapp.nlp.word_vectors import lexicon

THRESHOLD = 0.2  # the least probability of a value, which must also be likelier than none
NOVEL_THRESHOLD = 0.6  # on a document unlike the reviewed ones


class FillFields(Trainable):
    """Fills in the desk's own fields on any extractor's events."""

    name = "fields"
    stage = Stage.FILL
    requires = frozenset({"text", "events"})
    uses = frozenset({"title", "language", "novelty"})
    provides = frozenset({"events"})

    @property
    def model(self) -> FieldModel:
        model = self.knowledge.models.get(self.name)
        return _loaded(model) if model else NO_REVIEWS

    @cached_property
    def _filler(self) -> FieldFiller:
        return FieldFiller(self.knowledge, self.model)

    def suits(self, resource: Resource) -> bool:
        codebook = self.knowledge.codebook
        return bool(codebook.own_fields) and any(
            field.name not in event.fields
            for event in resource.events
            for field in extracted_fields(codebook.fields_of(event.type))
        )

    def prepare(self) -> None:
        lexicon()
        open_index()
        self._filler.prepare()

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        context = DocContext(rules_of(self.knowledge), None, resource.language or "")
        if not self.suits(resource) or not (doc := Doc.of(resource.text, resource.title, context)).text.words:
            return {}
        threshold = with_odds_times(NOVEL_THRESHOLD if resource.is_novel else THRESHOLD, self.knowledge.wariness)
        by_rules = {annotation.service for annotation in resource.every("events")} <= {"gazetteer", "geocode"}
        return {"events": tuple(self._filler.filled(doc, resource.events, threshold, by_rules))}

    def train(self, examples: Sequence[Example]) -> bytes:
        from chainapp.extraction.fields.training import train

        return train(examples, self.knowledge).to_bytes()


@lru_cache(maxsize=2)
def _loaded(model: Model) -> FieldModel:
    return FieldModel.from_bytes(model.read())
