from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from chainapp.chain.knowledge import Example, Model
from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage, Trainable
from chainapp.extraction.memory.novelty import NoveltyDetector
from chainapp.nlp.word_vectors import lexicon


class Novelty(Trainable):
    """Tells how unlike the reviewed documents a document is. What they taught is trusted only on their like."""

    name = "novelty"
    stage = Stage.IDENTIFY
    provides = frozenset({"novelty"})

    @property
    def detector(self) -> NoveltyDetector | None:
        model = self.knowledge.models.get(self.name)
        return _loaded(model) if model else None

    def suits(self, resource: Resource) -> bool:
        return self.name in self.knowledge.models

    def prepare(self) -> None:
        if self.detector:
            lexicon()

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        return {"novelty": detector.novelty(resource.text)} if (detector := self.detector) else {}

    def train(self, examples: Sequence[Example]) -> bytes:
        return NoveltyDetector.fit([example.untranslated_text or example.text for example in examples]).to_bytes()


@lru_cache(maxsize=4)
def _loaded(model: Model) -> NoveltyDetector:
    return NoveltyDetector.from_bytes(model.read())
