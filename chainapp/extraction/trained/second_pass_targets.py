"""What a labelled document teaches the networks of the second pass, given clues from networks that had not seen it."""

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

_YES_OR_NO = Hyperparameters(linear_rate=0.03, hidden_rate=0.01)
_CHOICE = Hyperparameters(batch=16, linear_rate=0.02, hidden_rate=0.01, decay=0.4, is_choice=True)
RECIPES = {
    **dict.fromkeys(("type", "opening", "count"), _YES_OR_NO),
    "participant": replace(_YES_OR_NO, batch=128, linear_rate=0.015),
    **dict.fromkeys(("date", "place"), _CHOICE),
    **dict.fromkeys(("killed", "wounded"), replace(_CHOICE, epochs=20, linear_rate=0.07)),
}
Lessons = Iterator[tuple[str, Dataset]]  # with the name of the network that each is for


def frame_lessons(document: LabelledDoc, clues: FirstPass, networks: Mapping[str, Network]) -> Lessons:
    reported = {event.type for event in document.events}
    columns = event_types.likely_types(clues)
    targets = {c: 1 if clues.types[c] in reported else document.absence_of(clues.types[c]) for c in columns}
    if judged := [at for at, column in enumerate(columns) if not np.isnan(targets[column])]:
        # It also practises without the gazetteers, which know nothing of a new type or of most languages.
        for with_rules in (True, False):
            rows = event_types.type_rows(clues, columns, with_rules)[np.array(judged)]
            yield "type", _lesson(document, rows, [targets[columns[at]] for at in judged])
    for name in sorted(reported):
        column = clues.types.index(name)
        its = [at for at, event in enumerate(document.events) if event.type == name]
        telling = splitting.telling_sentences(clues, column)
        if telling[1:] and document.counts_events:
            opens = _openings(document.evidence[its][:, telling])
            yield "opening", _lesson(document, splitting.opening_rows(clues, column, telling), opens[1:])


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


def count_lessons(document: LabelledDoc, clues: FirstPass, networks: Mapping[str, Network]) -> Lessons:
    counts = Counter(event.type for event in document.events)
    for column, confidence in second_pass.type_chances(networks, clues).items() if counts else ():
        count = counts[clues.types[column]]
        if count and document.counts_events and (best := second_pass.openings(networks, clues, column)):
            rows = splitting.count_rows(clues, column, confidence, [*best.values()])
            yield "count", _lesson(document, rows, [count > rank + 1 for rank in range(len(best))])


def detail_lessons(document: LabelledDoc, clues: FirstPass, networks: Mapping[str, Network]) -> Lessons:
    chances = second_pass.type_chances(networks, clues) if document.events else {}
    for name in sorted({event.type for event in document.events}):
        column = clues.types.index(name)
        found = second_pass.split(networks, clues, column, chances.get(column, 0))
        for frame, options, label in _paired(document, found):
            if options and "participants" not in label.unlabelled:
                rows = participants.participant_rows(frame, options)
                yield "participant", _lesson(document, rows, _are_right(options, document.accepted(label)))
            for field in FIELDS.keys() - label.unlabelled:
                values, features = zip(*FIELDS[field].options(frame), strict=True)
                if any(right := [FIELDS[field].credit(value, label) for value in values]):
                    yield field, _lesson(document, FeatureMatrix.of_features(features), right)


def _paired(
    document: LabelledDoc, found: Sequence[EventCandidate]
) -> Iterator[tuple[EventCandidate, list[participants.ParticipantCandidate], Event]]:
    """Each frame with its candidates, and the labelled event that it comes nearest to."""
    its = [at for at, event in enumerate(document.events) if event.type == found[0].type]
    options = [participants.candidates(frame) for frame in found]

    def nearness(row: int, at: int) -> float:
        right = _are_right(options[row], document.accepted(document.events[at]))
        named = sum(exp(option.score) * is_right for option, is_right in zip(options[row], right, strict=True))
        return named + 0.3 * document.evidence[at, found[row].anchor]

    gains = [[nearness(row, at) for at in its] for row in range(len(found))]
    for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
        yield found[row], options[row], document.events[its[column]]


def _are_right(options: Sequence[participants.ParticipantCandidate], accepted: set[tuple[Role, str]]) -> list[bool]:
    return [(option.entity.role, option.entity.key) in accepted for option in options]


def _lesson(document: LabelledDoc, rows: FeatureMatrix, targets: Sequence[float]) -> Dataset:
    return Dataset.of(rows, targets, document.example.weight, document.fold)
