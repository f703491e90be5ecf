"""The second pass: from clues to events."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from chainapp.events import STARTING_TYPES, Answers, Event, Participant
from chainapp.extractor import frames, participants
from chainapp.extractor.clues import Clues
from chainapp.extractor.fields import FIELDS
from chainapp.extractor.frames import Frame
from chainapp.extractor.network import Network
from chainapp.extractor.rows import Rows, chance

# An answer raises the expected F1 when its chance is above half of that F1. An event brings its fields along, and
# they are less sure than it is.
EVENT_THRESHOLD = 0.38
OPENING_THRESHOLD = 0.38
PARTICIPANT_THRESHOLD = 0.3
_RUNNER_UP_THRESHOLD = 0.04
_RUNNERS_UP = 3


def extract(networks: Mapping[str, Network], clues: Clues) -> tuple[Event, ...]:
    """The surest type first, and the events of one type in the order of the text."""
    chances = type_chances(networks, clues)
    removed = STARTING_TYPES.parents.keys() - clues.setting.knowledge.types.parents.keys()
    ranked = [c for c in sorted(chances, key=chances.__getitem__, reverse=True) if clues.types[c] not in removed]
    near = [clues.types[column] for column in ranked if _RUNNER_UP_THRESHOLD < chances[column] < EVENT_THRESHOLD]
    return tuple(
        _event(networks, frame, tuple(near[:_RUNNERS_UP]))
        for column in ranked
        if chances[column] >= EVENT_THRESHOLD
        for frame in split(networks, clues, column, chances[column])
    )


def type_chances(networks: Mapping[str, Network], clues: Clues) -> dict[int, float]:
    columns = frames.likely_types(clues)
    return dict(zip(columns, _chances(networks["type"], frames.type_rows(clues, columns)), strict=True))


def split(networks: Mapping[str, Network], clues: Clues, column: int, confidence: float) -> list[Frame]:
    telling = frames.telling_sentences(clues, column)
    chances = _chances(networks["opening"], frames.opening_rows(clues, column, telling)) if telling[1:] else []
    openings = {sentence: p for sentence, p in zip(telling[1:], chances, strict=True) if p >= OPENING_THRESHOLD}
    return frames.frames_of(clues, column, confidence, openings)


def _event(networks: Mapping[str, Network], frame: Frame, other_types: tuple[str, ...]) -> Event:
    page = frame.clues.page
    (date, *dates), (place, *places), (killed, *other_killed), (wounded, *other_wounded) = (
        list(_ranked(networks[name], name, frame)) for name in ("date", "place", "killed", "wounded")
    )
    chosen, passed_over = _participants(networks["participant"], frame)
    return Event(
        frame.type,
        date,
        place,
        chosen,
        killed and killed.count,
        wounded and wounded.count,
        confidence=round(frame.confidence, 3),
        type_span=page.citable(page.text.span(frame.trigger, frame.trigger + 1)),
        killed_span=killed and killed.span,
        wounded_span=wounded and wounded.span,
        runners_up=Answers(
            other_types,
            tuple(dates),
            tuple(places),
            passed_over,
            tuple(figure.count for figure in other_killed),
            tuple(figure.count for figure in other_wounded),
        ),
    )


def _ranked(network: Network, field: str, frame: Frame) -> Iterator[Any]:
    """The best value, which may be None, and then its runners-up."""
    values, features = zip(*FIELDS[field].options(frame), strict=True)
    chances = _chances(network, Rows.of_features(features))
    for rank, at in enumerate(np.argsort(chances)[::-1][: 1 + _RUNNERS_UP]):
        if value := values[at]:
            if not rank or chances[at] > _RUNNER_UP_THRESHOLD:
                yield value.but(span=frame.clues.page.citable(value.span))
        elif not rank:
            yield None


def _participants(network: Network, frame: Frame) -> tuple[tuple[Participant, ...], tuple[Participant, ...]]:
    """Those chosen and the runners-up, surest first."""
    options = participants.candidates(frame)
    chances = _chances(network, participants.participant_rows(frame, options)) if options else []
    chosen: list[participants.Candidate] = []
    passed_over = []
    for p, option in sorted(zip(chances, options, strict=True), key=lambda pair: -pair[0]):
        if p >= PARTICIPANT_THRESHOLD and not any(participants.are_one(option, other) for other in chosen):
            chosen.append(option)
        elif p > _RUNNER_UP_THRESHOLD:
            passed_over.append(option)
    return (
        tuple(participants.participant(frame, option) for option in chosen),
        tuple(participants.participant(frame, option) for option in passed_over[: 2 * _RUNNERS_UP]),
    )


def _chances(network: Network, rows: Rows) -> list[float]:
    return chance(network(rows)[:, 0]).tolist()
