from collections.abc import Mapping, Sequence
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.extractor.labels import Labelled
from chainapp.extractor.network import Network
from chainapp.extractor.relevance import verdict_row
from chainapp.extractor.rows import chance
from chainapp.extractor.service import LearnedService

_BY_A_NEW_TRIGGER = 0.9


class Gate(LearnedService):
    """Estimates, from its words alone, the chance that a document reports an event."""

    name = "gate"
    stage = Stage.GATE
    provides = frozenset({"relevance"})

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if not (page := self.page(resource)):
            return {"relevance": 0.0}
        document, sentence, verdict = (self.model.by_name[name] for name in ("document", "sentence", "verdict"))
        relevance = round(chance(verdict(verdict_row(document, sentence, page))).item(), 4)
        return {"relevance": max(relevance, _BY_A_NEW_TRIGGER) if self.unfamiliar_types(page) else relevance}

    def fit(self, documents: Sequence[Labelled], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        from chainapp.extractor.training import train_gate

        return train_gate(documents, parents)
