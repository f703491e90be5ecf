from collections.abc import Mapping, Sequence
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.events import STARTING_TYPES
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.first_pass import FirstPass
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.overrides import unfamiliar_events, with_added_types, with_registered_groups
from chainapp.extraction.trained.second_pass import Pooling, extract
from chainapp.extraction.trained.service import LearnedService
from chainapp.nlp.places.index import open_index

_HALF_NOVEL = 0.25  # from here a model that finds nothing may only have learned that such a style has no events


class Trained(LearnedService):
    """Extracts events as the desk's reviews have taught it to."""

    name = "trained"
    stage = Stage.EXTRACT
    uses = frozenset({"title", "published", "novelty"})
    provides = frozenset({"events"})

    def prepare(self) -> None:
        super().prepare()
        open_index()

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if not (doc := self.doc(resource)):
            return {"events": ()}
        first_pass = self.first_pass(doc, resource)
        found = extract(self.model.by_name, first_pass, self.knowledge.wariness, self._pooling(resource))
        events = [
            with_registered_groups(event, first_pass.rule_candidates, self.model.groups)
            for event in filter(None, map(self.knowledge.under_current_types, found))
        ]
        if not events and resource.get("novelty", 0) >= _HALF_NOVEL:
            events = unfamiliar_events(first_pass.rule_candidates, self.model.types)
        if any(hit.added for hit in doc.hits):
            ruled = doc.context.rules.extractor.events(
                resource.text, doc.context.language, resource.published_on, resource.title
            )
            events = with_added_types(doc, events, ruled, self.unfamiliar_types(doc))
        return {"events": tuple(events)}

    def _pooling(self, resource: Resource) -> Pooling:
        """A desk's own types are often close to each other, so that a sure event has no sure type."""
        has_own_types = (
            self.name in self.knowledge.models and self.knowledge.types.parents.keys() - STARTING_TYPES.parents
        )
        if not has_own_types or resource.get("novelty", 0) >= _HALF_NOVEL:
            return Pooling.NONE
        return Pooling.ALWAYS if self.model.has_one_type_each else Pooling.AS_FALLBACK

    def first_pass(self, doc: Doc, resource: Resource) -> FirstPass:
        """The first pass over all of the text: reading only the passages would miss a culprit who is named late."""
        return FirstPass.in_all_of(doc, self.model.by_name)

    def fit(self, documents: Sequence[LabelledDoc], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        from chainapp.extraction.trained.training import train_extractor

        return train_extractor(documents, parents)
