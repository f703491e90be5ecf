from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from chainapp.chain.knowledge import Example
from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.extractor.clues import Clues
from chainapp.extractor.labels import Labelled
from chainapp.extractor.network import Network
from chainapp.extractor.neural.encoder import encoder
from chainapp.extractor.neural.pretrained import FROZEN, TUNABLE, has_extra
from chainapp.extractor.page import Page
from chainapp.extractor.phrases import Phrases
from chainapp.extractor.rows import Ints, chance
from chainapp.extractor.stated import Stated
from chainapp.extractor.topics import sentence_rows
from chainapp.services.trained import Trained

_LEAST_TO_TUNE = 150  # documents
_MAY_TELL = 0.005  # the chance that a sentence tells of an event


class Neural(Trained):
    """The trained extractor, with a transformer to read the passages: frozen, or fine-tuned on the desk's reviews."""

    name = "neural"
    stage = Stage.RE_EXTRACT
    uses = Trained.uses | {"passages"}

    def missing(self) -> str | None:
        return None if FROZEN.is_downloaded else "Run “chainapp download” to fetch its model (24 MB), and restart."

    def prepare(self) -> None:
        super().prepare()
        _ = self.model.tuned.runtime if self.model.tuned else encoder()

    def clues(self, page: Page, resource: Resource) -> Clues:
        """The transformer and the rules read the passages. A culprit is often named elsewhere, so it looks further."""
        networks, tuned, sentences = self.model.by_name, self.model.tuned, page.sentences_in(resource.passages)
        page = page if tuned else _encoded(page, sentences)
        may_tell = chance(networks["sentence"](sentence_rows(page))).max(axis=1) > _MAY_TELL
        phrases = Phrases.of(page, np.union1d(sentences, np.flatnonzero(may_tell)))
        opinions = tuned.opinions(page, sentences, phrases) if tuned else None
        return Clues.gather(networks, Stated(page, sentences), phrases, opinions)

    def fit(self, documents: Sequence[Labelled], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        encoded = [replace(one, page=_encoded(one.page, one.page.every_sentence)) for one in documents]
        return super().fit(encoded, parents)

    def train(self, examples: Sequence[Example]) -> bytes:
        """A fine-tuned transformer advises a copy of the networks that `trained` has now."""
        from chainapp.extractor import course

        can_tune = len(examples) >= _LEAST_TO_TUNE and has_extra() and TUNABLE.is_downloaded
        documents = course.labelled(course.latest(examples), self.knowledge) if can_tune else []
        if len(documents) < _LEAST_TO_TUNE:
            return super().train(examples)
        from chainapp.extractor.neural.tuning import tune

        advised = Trained(self.knowledge).model
        seen = advised.seen | {document.fingerprint for document in documents}
        return replace(advised, seen=seen, tuned=tune(documents, advised.by_name)).to_bytes()


def _encoded(page: Page, sentences: Ints) -> Page:
    return replace(page, context=encoder().encode(page, sentences))
