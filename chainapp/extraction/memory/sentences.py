"""The sentences of a reviewed document that are kept as precedents."""

from collections.abc import Iterator, Sequence

from chainapp.chain.knowledge import Example, Knowledge, ReviewedSentence
from chainapp.core.crashes import left_out_on_crash
from chainapp.events import Event
from chainapp.events.comparison import type_is_right
from chainapp.events.pairing import best_pairing
from chainapp.events.similarity import similarity
from chainapp.extraction.memory.precedents import NO_EVENT
from chainapp.extraction.memory.vectors import to_bytes, topic_vector
from chainapp.extraction.trained.dataset import labelled
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.nlp.tokens import Text
from chainapp.nlp.word_lists import LANGUAGES

MOST_SENTENCES = 6  # of one document


def sentence_of(event: Event, text: Text) -> int:
    """The sentence that tells of an extracted event: that of its trigger, or else the first."""
    return text.sentence_of[text.token_at(event.type_span.start)] if event.type_span else 0


def sentence_words(text: Text, sentence: int) -> tuple[str, ...]:
    tokens = text.sentences[sentence]
    return tuple(text.words[tokens.start : tokens.stop])


def reviewed_sentences(example: Example, shown: Sequence[Event] | None, knowledge: Knowledge) -> list[ReviewedSentence]:
    """What the review made of the events that were shown, and of those that the rules find."""
    if not (documents := labelled([example], knowledge)):
        return []
    [document], readings = documents, [] if shown is None else [shown]
    text, context, extractor = document.doc.text, document.doc.context, document.doc.context.rules.extractor
    if context.language in LANGUAGES:
        with left_out_on_crash(example.text):
            readings.append(extractor.events(example.text, context.language, context.published, example.title))
    outcomes = dict.fromkeys(outcome for reading in readings for outcome in _outcomes(reading, document))
    return [
        ReviewedSentence(document.fingerprint, old, new, to_bytes(topic_vector(list(sentence_words(text, sentence)))))
        for sentence, old, new in list(outcomes)[:MOST_SENTENCES]
    ]


def _outcomes(reading: Sequence[Event], document: LabelledDoc) -> Iterator[tuple[int, str, str]]:
    """Each sentence's number, extracted type and settled type.

    An event too many is no rejection if it has the type or the sentence of one that stands, which it may only repeat.
    """
    labels, text = document.events, document.doc.text
    tells = document.evidence >= document.evidence.max(axis=1, keepdims=True) / 2  # by label and sentence

    def affinity(event: Event, index: int) -> float:
        """Above 0 for two events of one sentence: to reject one and add the other is to retype it."""
        label = labels[index]
        return 2 * type_is_right(event, label) + tells[index, sentence_of(event, text)] * (
            0.1 + similarity(event, label)
        )

    partners = {pair.left: pair.right for pair in best_pairing(reading, range(len(labels)), affinity)}
    for index, event in enumerate(reading):
        if any(type_is_right(event, label) for label in labels):
            yield sentence_of(event, text), event.type, event.type
        elif index in partners:
            yield sentence_of(event, text), event.type, labels[partners[index]].type
        elif not tells[:, sentence_of(event, text)].any() and all(reading[at].type != event.type for at in partners):
            yield sentence_of(event, text), event.type, NO_EVENT
    for index, label in enumerate(labels):
        if index not in partners.values() and not any(type_is_right(event, label) for event in reading):
            yield int(document.evidence[index].argmax()), NO_EVENT, label.type
    if not (reading or labels):
        yield 0, NO_EVENT, NO_EVENT
