from collections.abc import Mapping, Sequence
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.extractor.clues import Clues
from chainapp.extractor.extraction import extract
from chainapp.extractor.labels import Labelled
from chainapp.extractor.network import Network
from chainapp.extractor.page import Setting
from chainapp.extractor.service import LearnedService
from chainapp.places.index import open_index


class Trained(LearnedService):
    """Extracts events as the desk's reviews have taught it to."""

    name = "trained"
    stage = Stage.EXTRACT
    uses = frozenset({"title", "published", "language", "passages"})
    provides = frozenset({"events"})

    def prepare(self) -> None:
        super().prepare()
        open_index()

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if not (page := self.page(resource)):
            return {"events": ()}
        setting = Setting(self.knowledge, resource.published_on, resource.language)
        clues = Clues.gather(self.model.by_name, page, setting, page.sentences_in(resource.passages))
        return {"events": extract(self.model.by_name, clues)}

    def fit(self, documents: Sequence[Labelled], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        from chainapp.extractor.training import train_extractor

        return train_extractor(documents, parents)
