from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from chainapp.chain.knowledge import Example
from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.extraction.trained.bag_of_words import sentence_features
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
_MAY_TELL = 0.005  # the probability that a sentence tells of an event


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

    def first_pass(self, doc: Doc, resource: Resource) -> FirstPass:
        """The first pass, with the transformer.

        The transformer and the rules read the passages. A culprit is often named elsewhere, so it looks further.
        """
        networks, tuned, sentences = self.model.by_name, self.model.tuned, doc.sentences_in(resource.passages)
        doc = doc if tuned else _encoded(doc, sentences)
        may_tell = sigmoid(networks["sentence"](sentence_features(doc))).max(axis=1) > _MAY_TELL
        phrases = CandidateSpans.of(doc, np.union1d(sentences, np.flatnonzero(may_tell)))
        opinions = tuned.opinions(doc, sentences, phrases) if tuned else None
        return FirstPass.gather(networks, RuleCandidates(doc, sentences), phrases, opinions)

    def fit(self, documents: Sequence[LabelledDoc], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        encoded = [replace(one, doc=_encoded(one.doc, one.doc.every_sentence)) for one in documents]
        return super().fit(encoded, parents)

    def train(self, examples: Sequence[Example]) -> bytes:
        """Fine-tune a transformer to advise a copy of the networks of `trained`, or else train on frozen embeddings."""
        from chainapp.extraction.trained import dataset

        can_tune = len(examples) >= _LEAST_TO_TUNE and has_extra() and TUNABLE.is_downloaded
        documents = dataset.labelled(dataset.latest(examples), self.knowledge) if can_tune else []
        if len(documents) < _LEAST_TO_TUNE:
            return super().train(examples)
        from chainapp.extraction.trained.neural.tuning import tune

        advised = Trained(self.knowledge).model
        seen = advised.seen | {document.fingerprint for document in documents}
        return replace(advised, seen=seen, tuned=tune(documents, advised.by_name)).to_bytes()


def _encoded(doc: Doc, sentences: Ints) -> Doc:
    return replace(doc, embeddings=encoder().encode(doc, sentences))
