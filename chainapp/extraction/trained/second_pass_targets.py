"""Training targets for the second pass, from out-of-fold predictions of the first (stacking)."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import exp

import numpy as np
from scipy.optimize import linear_sum_assignment

from chainapp.events import Event, Role
from chainapp.extraction.trained import event_types, participants, second_pass, splitting
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import FeatureMatrix, Floats
from chainapp.extraction.trained.fields import FIELDS
from chainapp.extraction.trained.first_pass import FirstPass
from chainapp.extraction.trained.fitting import Dataset, Hyperparameters
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import Network

_YES_OR_NO = Hyperparameters(linear_lr=0.03, hidden_lr=0.01)
_CHOICE = Hyperparameters(batch_size=16, linear_lr=0.02, hidden_lr=0.01, weight_decay=0.4, is_choice=True)
HYPERPARAMETERS = {
    **dict.fromkeys(("type", "opening", "count"), _YES_OR_NO),
    "participant": replace(_YES_OR_NO, batch_size=128, linear_lr=0.015),
    **dict.fromkeys(("date", "place"), _CHOICE),
    **dict.fromkeys(("killed", "wounded"), replace(_CHOICE, epochs=20, linear_lr=0.07)),
}
NamedDatasets = Iterator[tuple[str, Dataset]]  # with the name of the network that each is for


def candidate_datasets(document: LabelledDoc, first_pass: FirstPass, networks: Mapping[str, Network]) -> NamedDatasets:
    reported = {event.type for event in document.events}
    columns = event_types.likely_types(first_pass)
    targets = {c: 1 if first_pass.types[c] in reported else document.absence_of(first_pass.types[c]) for c in columns}
    if judged := [at for at, column in enumerate(columns) if not np.isnan(targets[column])]:
        # It also practises without the gazetteers, which know nothing of a new type or of most languages.
        for with_rules in (True, False):
            features = event_types.type_features(first_pass, columns, with_rules)[np.array(judged)]
            yield "type", _dataset(document, features, [targets[columns[at]] for at in judged])
    for name in sorted(reported):
        column = first_pass.types.index(name)
        its = [at for at, event in enumerate(document.events) if event.type == name]
        relevant = splitting.relevant_sentences(first_pass, column)
        if relevant[1:] and document.counts_events:
            opens = _openings(document.evidence[its][:, relevant])
            yield "opening", _dataset(document, splitting.opening_features(first_pass, column, relevant), opens[1:])


def _openings(evidence: Floats) -> list[bool]:
    """For each sentence, whether it is the first to tell of an event, other than the first event."""
    told: set[int] = set()
    opens = []
    for strengths in evidence.T:
        best = np.flatnonzero(strengths >= max(0.5, strengths.max() - 0.01)).tolist()
        is_new = bool(best) and told.isdisjoint(best)
        opens.append(is_new and bool(told))
        told.update(best[:is_new])
    return opens


def count_datasets(document: LabelledDoc, first_pass: FirstPass, networks: Mapping[str, Network]) -> NamedDatasets:
    counts = Counter(event.type for event in document.events)
    for column, confidence in second_pass.type_probabilities(networks, first_pass).items() if counts else ():
        count = counts[first_pass.types[column]]
        if count and document.counts_events and (best := second_pass.openings(networks, first_pass, column)):
            features = splitting.count_features(first_pass, column, confidence, [*best.values()])
            yield "count", _dataset(document, features, [count > rank + 1 for rank in range(len(best))])


def field_datasets(document: LabelledDoc, first_pass: FirstPass, networks: Mapping[str, Network]) -> NamedDatasets:
    probabilities = second_pass.type_probabilities(networks, first_pass) if document.events else {}
    for name in sorted({event.type for event in document.events}):
        column = first_pass.types.index(name)
        found = second_pass.split(networks, first_pass, column, probabilities.get(column, 0))
        for candidate, options, label in _paired(document, found):
            if options and "participants" not in label.unlabelled:
                features = participants.participant_features(candidate, options)
                yield "participant", _dataset(document, features, _are_right(options, document.accepted(label)))
            for field in FIELDS.keys() - label.unlabelled:
                values, rows = zip(*FIELDS[field].options(candidate), strict=True)
                if any(right := [FIELDS[field].credit(value, label) for value in values]):
                    yield field, _dataset(document, FeatureMatrix.of_features(rows), right)


def _paired(
    document: LabelledDoc, found: Sequence[EventCandidate]
) -> Iterator[tuple[EventCandidate, list[participants.ParticipantCandidate], Event]]:
    """Match event candidates to labelled events by the Hungarian method, each with its possible participants."""
    its = [at for at, event in enumerate(document.events) if event.type == found[0].type]
    options = [participants.candidates(candidate) for candidate in found]

    def nearness(row: int, at: int) -> float:
        right = _are_right(options[row], document.accepted(document.events[at]))
        named = sum(exp(option.score) * is_right for option, is_right in zip(options[row], right, strict=True))
        return named + 0.3 * document.evidence[at, found[row].anchor]

    gains = [[nearness(row, at) for at in its] for row in range(len(found))]
    for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
        yield found[row], options[row], document.events[its[column]]


def _are_right(options: Sequence[participants.ParticipantCandidate], accepted: set[tuple[Role, str]]) -> list[bool]:
    return [(option.entity.role, option.entity.key) in accepted for option in options]


def _dataset(document: LabelledDoc, features: FeatureMatrix, targets: Sequence[float]) -> Dataset:
    return Dataset.of(features, targets, document.example.weight, document.fold)
