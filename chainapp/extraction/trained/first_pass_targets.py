"""Training targets and hyperparameters for the networks of the first pass."""

from collections.abc import Sequence

import numpy as np

from chainapp.extraction.trained.bag_of_words import document_features, sentence_features
from chainapp.extraction.trained.fitting import Dataset, Hyperparameters
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.phrases import CandidateSpans, SpanFeaturizer

DOCUMENT = Hyperparameters(batch_size=16, epochs=10, linear_lr=0.03, hidden_lr=0.012)
SENTENCE = Hyperparameters(batch_size=128, epochs=5, hidden_lr=0.008)
PHRASE = Hyperparameters(units=64, batch_size=512, epochs=6, unit_dropout=0.2)
# Nearly all phrases name nobody. These shares of them are kept, in sentences that tell of an event and in others.
_KEPT_NEAR, _KEPT_FAR = 0.8, 0.12


def document_dataset(document: LabelledDoc, types: Sequence[str]) -> Dataset:
    reported = {event.type for event in document.events}
    targets = [1 if name in reported else document.absence_of(name) for name in types]
    return Dataset.of(document_features(document.doc), targets, document.example.weight, document.fold)


def sentence_dataset(document: LabelledDoc, types: Sequence[str]) -> Dataset:
    targets = np.tile([document.absence_of(name) for name in types], (len(document.doc.text.sentences), 1))
    for event, evidence in zip(document.events, document.evidence, strict=True):
        if event.type in types:  # the transformer learns only the types of the networks that it advises
            column = types.index(event.type)
            targets[:, column] = np.fmax(targets[:, column], evidence)
    return Dataset.of(sentence_features(document.doc), targets, document.example.weight, document.fold)


def phrase_dataset(document: LabelledDoc) -> Dataset | None:
    doc = document.doc
    if not document.names_participants:
        return None
    phrases = CandidateSpans.of(doc, doc.every_sentence)
    targets = document.role_targets(phrases)
    is_near = document.evidence.max(axis=0, initial=0)[doc.sentence_of[phrases.firsts]] > 0.3
    share = np.where(targets.any(axis=1), 1, np.where(is_near, _KEPT_NEAR, _KEPT_FAR))
    kept = np.flatnonzero(np.random.default_rng(document.fingerprint).random(len(phrases)) < share)
    if not len(kept):
        return None
    return Dataset.of(
        SpanFeaturizer(doc).features(phrases[kept]), targets[kept], document.example.weight, document.fold
    )
