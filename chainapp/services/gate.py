from collections.abc import Mapping, Sequence
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.extractor.labels import Labelled
from chainapp.extractor.network import Network
from chainapp.extractor.rows import chance
from chainapp.extractor.service import LearnedService
from chainapp.extractor.topics import document_row


class Gate(LearnedService):
    """Estimates, from its words alone, the chance that a document reports an event."""

    name = "gate"
    stage = Stage.GATE
    provides = frozenset({"relevance"})

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        page = self.page(resource)
        relevance = chance(self.model.by_name["document"](document_row(page))).item() if page else 0.0
        return {"relevance": round(relevance, 4)}

    def fit(self, documents: Sequence[Labelled], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        from chainapp.extractor.training import train_gate

        return {"document": train_gate(documents, parents.get("document"))}
