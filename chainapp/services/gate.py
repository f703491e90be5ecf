from collections.abc import Mapping, Sequence
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.extraction.trained.features import sigmoid
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.relevance import relevance_features
from chainapp.extraction.trained.service import LearnedService

_BY_A_NEW_TRIGGER = 0.9


class Gate(LearnedService):
    """Estimates, from its words alone, the probability that a document reports an event."""

    name = "gate"
    stage = Stage.GATE
    provides = frozenset({"relevance"})

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if not (doc := self.doc(resource)):
            return {"relevance": 0.0}
        document, sentence, classifier = (self.model.by_name[name] for name in ("document", "sentence", "verdict"))
        relevance = round(sigmoid(classifier(relevance_features(document, sentence, doc))).item(), 4)
        return {"relevance": max(relevance, _BY_A_NEW_TRIGGER) if self.unfamiliar_types(doc) else relevance}

    def fit(self, documents: Sequence[LabelledDoc], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        from chainapp.extraction.trained.training import train_gate

        return train_gate(documents, parents)
