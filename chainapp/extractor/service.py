"""What the services that learn from reviews share."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from chainapp.chain.knowledge import Example
from chainapp.chain.resource import Resource
from chainapp.chain.service import Trainable
from chainapp.extractor.labels import Labelled
from chainapp.extractor.lexicon import lexicon
from chainapp.extractor.model import Networks, loaded, starter
from chainapp.extractor.network import Network
from chainapp.extractor.page import Page, page_of


class LearnedService(Trainable):
    """It runs the desk's own model, or until there is one, the starter model."""

    uses = frozenset({"title"})

    @property
    def model(self) -> Networks:
        own = self.knowledge.models.get(self.name)
        return loaded(own) if own else starter(self.name)

    def prepare(self) -> None:
        lexicon()
        for network in self.model.by_name.values():
            _ = network.row_of_key

    def has_seen(self, text: str) -> bool:
        return self.model.has_seen(text)

    def train(self, examples: Sequence[Example]) -> bytes:
        from chainapp.extractor.course import plan_course

        documents, parent = plan_course(examples, starter(self.name), self.knowledge)
        return self.taught(documents, parent).to_bytes()

    def taught(self, documents: Sequence[Labelled], parent: Networks) -> Networks:
        networks = self.fit(documents, parent.by_name) if documents else parent.by_name
        return Networks(networks, parent.seen | {document.fingerprint for document in documents})

    @abstractmethod
    def fit(self, documents: Sequence[Labelled], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        """New networks, which go on from the parents of the same names where there are any."""

    def page(self, resource: Resource) -> Page | None:
        """None for a document without words."""
        page = page_of(resource.text, resource.title)
        return page if page.text.words else None
