from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from chainapp.chain.knowledge import Knowledge, ReviewedSentence
from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.events import Event
from chainapp.extraction.memory.precedents import NO_EVENT, PrecedentIndex
from chainapp.extraction.memory.sentences import sentence_of, sentence_words
from chainapp.extraction.trained.labels import fingerprint
from chainapp.extraction.trained.rules import rules_of
from chainapp.nlp.places.index import open_index
from chainapp.nlp.tokens import analyse
from chainapp.nlp.word_lists import LANGUAGES
from chainapp.nlp.word_vectors import lexicon

_LEAD_SENTENCES = 3  # in which a missed event is looked for


class FollowPrecedent(Service):
    """Rejects, retypes or adds an event as analysts did in similar sentences."""

    name = "precedent"
    stage = Stage.ENRICH
    requires = frozenset({"text", "language"})
    uses = frozenset({"events", "published"})
    provides = frozenset({"events"})

    def __init__(self, knowledge: Knowledge) -> None:
        super().__init__(knowledge)
        self._asked: object = None
        self._sentences: Sequence[ReviewedSentence] = ()
        self._index = PrecedentIndex.of(())

    def suits(self, resource: Resource) -> bool:
        extracted = {event.type for event in resource.events} or {NO_EVENT}
        return resource.language in LANGUAGES and bool(extracted & self._index_for(resource).corrected_types)

    def prepare(self) -> None:
        lexicon()
        open_index()

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        text = analyse(resource.text)
        if not (text.words and resource.language and self.suits(resource)):
            return {}
        outcome = partial(self._index.outcome, fingerprint=fingerprint(resource.text))
        settled = [(one, outcome(sentence_words(text, sentence_of(one, text)), one.type)) for one in resource.events]
        events = [_retyped(event, type_) for event, type_ in settled if type_ != NO_EVENT]
        for sentence in range(0 if events else min(len(text.sentences), _LEAD_SENTENCES)):
            if (type_ := outcome(sentence_words(text, sentence), NO_EVENT)) != NO_EVENT:
                extractor = rules_of(self.knowledge).extractor
                events.append(
                    extractor.event_at(resource.text, resource.language, resource.published_on, sentence, type_)
                )
                break
        return {"events": tuple(events)} if tuple(events) != resource.events else {}

    def _index_for(self, resource: Resource) -> PrecedentIndex:
        """The latest index. The desk is asked once for each text, though every step of a chain asks here."""
        if (annotation := resource.latest("text")) is not self._asked:
            self._asked, sentences = annotation, self.knowledge.reviewed_sentences()
            if sentences is not self._sentences:
                self._sentences, self._index = sentences, PrecedentIndex.of(sentences)
        return self._index


def _retyped(event: Event, type_: str) -> Event:
    if type_ == event.type:
        return event
    others = (event.type, *(other for other in event.runners_up.type if other != type_))
    return event.but(type=type_, runners_up=event.runners_up.but(type=others))
