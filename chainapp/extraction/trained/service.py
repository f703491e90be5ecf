"""What the services that learn from reviews share."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from chainapp.chain.knowledge import Example
from chainapp.chain.resource import Resource
from chainapp.chain.service import Trainable
from chainapp.extraction.trained.doc import Doc, DocContext
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.model import NOTHING_LEARNED, Networks, loaded, starter
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.overrides import groups_taught, triggers_taught
from chainapp.extraction.trained.rules import rules_of
from chainapp.nlp.word_lists import LANGUAGES
from chainapp.nlp.word_vectors import lexicon

_MOST_REPEATS = 150  # of the starter's own documents, among a desk's examples
_LEAST_IN_A_LANGUAGE = 20  # examples with events
_FAMILIAR = 10  # examples with a trigger, a group's name or an extracted type
_RARE = 0.02  # a share of the examples with events, by the rule of succession

# The services of a chain share one document, and so all that has been worked out about it.
_doc_of = lru_cache(maxsize=1)(Doc.of)


class LearnedService(Trainable):
    """A service that runs the desk's own model, or until there is one, the starter model."""

    requires = frozenset({"text", "language"})
    uses = frozenset({"title"})

    @property
    def model(self) -> Networks:
        own = self.knowledge.models.get(self.name)
        return loaded(own) if own else starter(self.name)

    def suits(self, resource: Resource) -> bool:
        """Whether it has learned the language. In another, finding nothing would not mean that nothing is there."""
        return resource.language in LANGUAGES or resource.language in self.model.languages

    def prepare(self) -> None:
        lexicon()
        for network in self.model.by_name.values():
            _ = network.row_of_key

    def has_seen(self, text: str) -> bool:
        return self.model.has_seen(text)

    def train(self, examples: Sequence[Example]) -> bytes:
        """Fine-tune the starter model with rehearsal, unless it learned from many of these examples.

        It knows those by heart, so their folds could not tell how far to trust it. They are then enough to do without
        it, and the samples teach whatever they leave unlabelled.
        """
        from chainapp.extraction.trained import dataset

        documents = dataset.labelled(dataset.latest(examples), self.knowledge)
        parent = starter(self.name)
        if sum(document.fingerprint in parent.seen for document in documents) > _MOST_REPEATS:
            model = self.taught(documents, self.taught(dataset.samples(), NOTHING_LEARNED))
        else:
            model = self.taught([*dataset.rehearsal(documents, self.knowledge), *documents], parent)
        mixed = [len({event.type for event in document.events}) > 1 for document in documents if document.events]
        return replace(model, has_one_type_each=(sum(mixed) + 1) / (len(mixed) + 2) < _RARE).to_bytes()

    def taught(self, documents: Sequence[LabelledDoc], parent: Networks) -> Networks:
        languages = Counter(document.doc.context.language for document in documents if document.events)
        triggers = Counter(phrase for document in documents for phrase in triggers_taught(document))
        groups = Counter(key for document in documents for key in groups_taught(document))
        types = Counter(sentence.extracted for sentence in self.knowledge.reviewed_sentences())
        return Networks(
            self.fit(documents, parent.by_name) if documents else parent.by_name,
            parent.seen | {document.fingerprint for document in documents},
            parent.languages | {language for language, count in languages.items() if count >= _LEAST_IN_A_LANGUAGE},
            frozenset(phrase for phrase, count in triggers.items() if count >= _FAMILIAR),
            groups=frozenset(key for key, count in groups.items() if count >= _FAMILIAR),
            types=frozenset(name for name, count in types.items() if count >= _FAMILIAR),
        )

    @abstractmethod
    def fit(self, documents: Sequence[LabelledDoc], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        """New networks, which go on from the parents of the same names where there are any."""

    def unfamiliar_types(self, doc: Doc) -> set[str]:
        """The types that an admin's triggers point to, where the model has yet to learn how far to trust them."""
        return {hit.type for hit in doc.hits if hit.added and hit.added.phrase not in self.model.triggers}

    def doc(self, resource: Resource) -> Doc | None:
        """The resource, tokenised. None for a document without words."""
        context = DocContext(rules_of(self.knowledge), resource.published_on, resource.language or "")
        doc = _doc_of(resource.text, resource.title, context)
        return doc if doc.text.words else None
