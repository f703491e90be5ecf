from collections.abc import Mapping, Sequence
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.first_pass import FirstPass
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.second_pass import extract
from chainapp.extraction.trained.service import LearnedService
from chainapp.nlp.places.index import open_index


class Trained(LearnedService):
    """Extracts events as the desk's reviews have taught it to."""

    name = "trained"
    stage = Stage.EXTRACT
    uses = frozenset({"title", "published"})
    provides = frozenset({"events"})

    def prepare(self) -> None:
        super().prepare()
        open_index()

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if not (doc := self.doc(resource)):
            return {"events": ()}
        found = extract(self.model.by_name, self.first_pass(doc, resource), self.knowledge.wariness)
        events = tuple(filter(None, map(self.knowledge.under_current_types, found)))
        if unfound := self.unfamiliar_types(doc) - {event.type for event in events}:
            ruled = doc.context.rules.extractor.events(
                resource.text, doc.context.language, resource.published_on, resource.title
            )
            added = [event for event in ruled if event.type in unfound]
            taken = {event.type_span for event in added if event.type_span}
            events = (*added, *(event for event in events if event.type_span not in taken))
        return {"events": events}

    def first_pass(self, doc: Doc, resource: Resource) -> FirstPass:
        """The first pass over all of the text: reading only the passages would miss a culprit who is named late."""
        return FirstPass.in_all_of(doc, self.model.by_name)

    def fit(self, documents: Sequence[LabelledDoc], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        from chainapp.extraction.trained.training import train_extractor

        return train_extractor(documents, parents)
