"""What the services that learn from reviews share."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from chainapp.chain.knowledge import Example
from chainapp.chain.resource import Resource
from chainapp.chain.service import Trainable
from chainapp.extractor.labels import Labelled
from chainapp.extractor.lexicon import lexicon
from chainapp.extractor.model import NOTHING_LEARNED, Networks, loaded, starter
from chainapp.extractor.network import Network
from chainapp.extractor.page import Page, Setting
from chainapp.extractor.rules import Rules
from chainapp.text.lexicon import LANGUAGES

_MOST_REPEATS = 150  # of the starter's own documents, among a desk's examples
_LEAST_IN_A_LANGUAGE = 20  # examples with events
_LEAST_WITH_A_TRIGGER = 10  # examples

# The services of a chain share one page, and so all that has been worked out about it.
_page_of = lru_cache(maxsize=1)(Page.of)
_rules_of = lru_cache(maxsize=4)(Rules)


class LearnedService(Trainable):
    """It runs the desk's own model, or until there is one, the starter model."""

    requires = frozenset({"text", "language"})
    uses = frozenset({"title"})

    @property
    def model(self) -> Networks:
        own = self.knowledge.models.get(self.name)
        return loaded(own) if own else starter(self.name)

    def suits(self, resource: Resource) -> bool:
        """In a language that it has not learned it would find nothing, which is not to say that nothing is there."""
        return resource.language in LANGUAGES or resource.language in self.model.languages

    def prepare(self) -> None:
        lexicon()
        for network in self.model.by_name.values():
            _ = network.row_of_key

    def has_seen(self, text: str) -> bool:
        return self.model.has_seen(text)

    def train(self, examples: Sequence[Example]) -> bytes:
        """Goes on from the starter, unless many of the examples are ones that the starter learned from.

        It knows those by heart, so their folds could not tell how far to trust it. They are then enough to do without
        it, and the samples teach whatever they leave unlabelled.
        """
        from chainapp.extractor import course

        documents = course.labelled(course.latest(examples), self.knowledge)
        parent = starter(self.name)
        if sum(document.fingerprint in parent.seen for document in documents) > _MOST_REPEATS:
            parent = self.taught(course.samples(), NOTHING_LEARNED)
        return self.taught(documents, parent).to_bytes()

    def taught(self, documents: Sequence[Labelled], parent: Networks) -> Networks:
        languages = Counter(document.page.setting.language for document in documents if document.events)
        triggers = Counter(phrase for document in documents for phrase in document.page.added_triggers)
        return Networks(
            self.fit(documents, parent.by_name) if documents else parent.by_name,
            parent.seen | {document.fingerprint for document in documents},
            parent.languages | {language for language, count in languages.items() if count >= _LEAST_IN_A_LANGUAGE},
            frozenset(phrase for phrase, count in triggers.items() if count >= _LEAST_WITH_A_TRIGGER),
        )

    @abstractmethod
    def fit(self, documents: Sequence[Labelled], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        """New networks, which go on from the parents of the same names where there are any."""

    def unfamiliar_types(self, page: Page) -> set[str]:
        """Those that an admin's triggers point to, where reviews have yet to show the model how far to trust them."""
        return {hit.type for hit in page.hits if hit.added and hit.added.phrase not in self.model.triggers}

    def page(self, resource: Resource) -> Page | None:
        """None for a document without words."""
        setting = Setting(_rules_of(self.knowledge), resource.published_on, resource.language or "")
        page = _page_of(resource.text, resource.title, setting)
        return page if page.text.words else None
