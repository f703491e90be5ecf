"""What a labelled document teaches the networks of the second pass, given clues from networks that had not seen it."""

from collections.abc import Iterator, Mapping, Sequence
from math import exp

import numpy as np
from scipy.optimize import linear_sum_assignment

from chainapp.events import Event
from chainapp.extractor import extraction, frames, participants
from chainapp.extractor.clues import Clues
from chainapp.extractor.fields import FIELDS
from chainapp.extractor.fitting import Lesson, Recipe
from chainapp.extractor.frames import Frame
from chainapp.extractor.labels import Labelled
from chainapp.extractor.network import Network
from chainapp.extractor.rows import Floats, Rows

_RECIPE = Recipe(linear_rate=0.03, hidden_rate=0.01)
RECIPES = dict.fromkeys(("type", "opening", "participant", *FIELDS), _RECIPE)
Lessons = Iterator[tuple[str, Lesson]]  # with the name of the network that each is for


def frame_lessons(document: Labelled, clues: Clues) -> Lessons:
    reported = {event.type for event in document.events}
    columns = frames.likely_types(clues)
    targets = {c: 1 if clues.types[c] in reported else document.absence_of(clues.types[c]) for c in columns}
    if judged := [at for at, column in enumerate(columns) if not np.isnan(targets[column])]:
        rows = frames.type_rows(clues, columns)[np.array(judged)]
        yield "type", _lesson(document, rows, [targets[columns[at]] for at in judged])
    for name in sorted(reported):
        column = clues.types.index(name)
        its = [at for at, event in enumerate(document.events) if event.type == name]
        telling = frames.telling_sentences(clues, column)
        # A bare list of types does not say how many events there are.
        if telling[1:] and not {"place", "participants"} <= document.events[its[0]].unlabelled:
            opens = _openings(document.evidence[its][:, telling])
            yield "opening", _lesson(document, frames.opening_rows(clues, column, telling), opens[1:])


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


def detail_lessons(document: Labelled, clues: Clues, networks: Mapping[str, Network]) -> Lessons:
    chances = extraction.type_chances(networks, clues) if document.events else {}
    for name in sorted({event.type for event in document.events}):
        column = clues.types.index(name)
        found = extraction.split(networks, clues, column, chances.get(column, 0))
        for frame, options, label in _paired(document, found):
            if options and "participants" not in label.unlabelled:
                rows = participants.participant_rows(frame, options)
                yield "participant", _lesson(document, rows, participants.are_right(options, label))
            for field in FIELDS.keys() - label.unlabelled:
                values, features = zip(*FIELDS[field].options(frame), strict=True)
                right = [FIELDS[field].is_right(value, label) for value in values]
                yield field, _lesson(document, Rows.of_features(features), right)


def _paired(document: Labelled, found: Sequence[Frame]) -> Iterator[tuple[Frame, list[participants.Candidate], Event]]:
    """Each frame with its candidates, and the labelled event that it comes nearest to."""
    its = [at for at, event in enumerate(document.events) if event.type == found[0].type]
    options = [participants.candidates(frame) for frame in found]

    def nearness(row: int, at: int) -> float:
        right = participants.are_right(options[row], document.events[at])
        named = sum(exp(option.score) * is_right for option, is_right in zip(options[row], right, strict=True))
        return named + 0.3 * document.evidence[at, found[row].anchor]

    gains = [[nearness(row, at) for at in its] for row in range(len(found))]
    for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
        yield found[row], options[row], document.events[its[column]]


def _lesson(document: Labelled, rows: Rows, targets: Sequence[float]) -> Lesson:
    return Lesson.of(rows, targets, document.example.weight, document.fold)
