from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from chainapp.chain.knowledge import Example
from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.extraction.trained.bag_of_words import sentence_rows
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import Ints, sigmoid
from chainapp.extraction.trained.first_pass import FirstPass
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.neural.encoder import encoder
from chainapp.extraction.trained.neural.pretrained import FROZEN, TUNABLE, has_extra
from chainapp.extraction.trained.phrases import CandidateSpans
from chainapp.extraction.trained.rule_candidates import RuleCandidates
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

    def clues(self, page: Doc, resource: Resource) -> FirstPass:
        """The transformer and the rules read the passages. A culprit is often named elsewhere, so it looks further."""
        networks, tuned, sentences = self.model.by_name, self.model.tuned, page.sentences_in(resource.passages)
        page = page if tuned else _encoded(page, sentences)
        may_tell = sigmoid(networks["sentence"](sentence_rows(page))).max(axis=1) > _MAY_TELL
        phrases = CandidateSpans.of(page, np.union1d(sentences, np.flatnonzero(may_tell)))
        opinions = tuned.opinions(page, sentences, phrases) if tuned else None
        return FirstPass.gather(networks, RuleCandidates(page, sentences), phrases, opinions)

    def fit(self, documents: Sequence[LabelledDoc], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        encoded = [replace(one, page=_encoded(one.page, one.page.every_sentence)) for one in documents]
        return super().fit(encoded, parents)

    def train(self, examples: Sequence[Example]) -> bytes:
        """A fine-tuned transformer advises a copy of the networks that `trained` has now."""
        from chainapp.extraction.trained import dataset

        can_tune = len(examples) >= _LEAST_TO_TUNE and has_extra() and TUNABLE.is_downloaded
        documents = dataset.labelled(dataset.latest(examples), self.knowledge) if can_tune else []
        if len(documents) < _LEAST_TO_TUNE:
            return super().train(examples)
        from chainapp.extraction.trained.neural.tuning import tune

        advised = Trained(self.knowledge).model
        seen = advised.seen | {document.fingerprint for document in documents}
        return replace(advised, seen=seen, tuned=tune(documents, advised.by_name)).to_bytes()


def _encoded(page: Doc, sentences: Ints) -> Doc:
    return replace(page, context=encoder().encode(page, sentences))
