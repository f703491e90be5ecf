"""The second pass: from clues to events."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

import numpy as np

from chainapp.events import Answers, Event
from chainapp.extraction.trained import event_types, participants, splitting
from chainapp.extraction.trained.decoding import cast
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import FeatureMatrix, sigmoid, with_odds_times
from chainapp.extraction.trained.fields import FIELDS
from chainapp.extraction.trained.first_pass import FirstPass
from chainapp.extraction.trained.network import Network

# An answer raises the expected F1 when its chance is above half of that F1. An event brings its fields along, and
# they are less sure than it is.
THRESHOLD = 0.38
_RUNNER_UP_THRESHOLD = 0.04
_RUNNERS_UP = 3
_MOST_OF_A_TYPE = 20


def extract(networks: Mapping[str, Network], clues: FirstPass, wariness: float) -> tuple[Event, ...]:
    """The surest type first, and the events of one type in the order of the text."""
    chances, threshold = type_chances(networks, clues), with_odds_times(THRESHOLD, wariness)
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    near = [clues.types[column] for column in ranked if _RUNNER_UP_THRESHOLD < chances[column] < threshold]
    return tuple(
        _event(networks, frame, tuple(near[:_RUNNERS_UP]), wariness)
        for column in ranked
        if chances[column] >= threshold
        for frame in split(networks, clues, column, chances[column], threshold)
    )


def type_chances(networks: Mapping[str, Network], clues: FirstPass) -> dict[int, float]:
    columns = event_types.likely_types(clues)
    return dict(zip(columns, _chances(networks["type"], event_types.type_rows(clues, columns)), strict=True))


def split(
    networks: Mapping[str, Network], clues: FirstPass, column: int, confidence: float, threshold: float = THRESHOLD
) -> list[EventCandidate]:
    further = {}
    if best := openings(networks, clues, column):
        chances = _chances(networks["count"], splitting.count_rows(clues, column, confidence, [*best.values()]))
        # A third event is no likelier than a second.
        further = {at: p for at, p in zip(best, accumulate(chances, min), strict=True) if p * confidence >= threshold}
    return splitting.frames_of(clues, column, confidence, dict(sorted(further.items())))


def openings(networks: Mapping[str, Network], clues: FirstPass, column: int) -> dict[int, float]:
    """The sentences that may open another event of the type, likeliest first, with their chances."""
    telling = splitting.telling_sentences(clues, column)
    chances = _chances(networks["opening"], splitting.opening_rows(clues, column, telling)) if telling[1:] else []
    return dict(sorted(zip(telling[1:], chances, strict=True), key=lambda pair: -pair[1])[: _MOST_OF_A_TYPE - 1])


def _event(
    networks: Mapping[str, Network], frame: EventCandidate, other_types: tuple[str, ...], wariness: float
) -> Event:
    page = frame.clues.page
    (date, *dates), (place, *places), (killed, *other_killed), (wounded, *other_wounded) = (
        list(_ranked(networks[name], name, frame)) for name in ("date", "place", "killed", "wounded")
    )
    options = participants.candidates(frame)
    chances = _chances(networks["participant"], participants.participant_rows(frame, options)) if options else []
    chosen, passed_over = cast(frame, options, chances, wariness)
    return Event(
        frame.type,
        date,
        place,
        chosen,
        killed and killed.count,
        wounded and wounded.count,
        confidence=round(frame.confidence, 3),
        type_span=page.citable(frame.ruled.type_span or page.text.span(frame.trigger, frame.trigger + 1)),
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


def _ranked(network: Network, field: str, frame: EventCandidate) -> Iterator[Any]:
    """The best value, which may be None, and then its runners-up."""
    values, features = zip(*FIELDS[field].options(frame), strict=True)
    logits = network(FeatureMatrix.of_features(features))[:, 0]
    chances = np.exp(logits - np.logaddexp.reduce(logits))
    for rank, at in enumerate(np.argsort(chances)[::-1][: 1 + _RUNNERS_UP]):
        if value := values[at]:
            if not rank or chances[at] > _RUNNER_UP_THRESHOLD:
                yield value.but(span=frame.clues.page.citable(value.span))
        elif not rank:
            yield None


def _chances(network: Network, rows: FeatureMatrix) -> list[float]:
    return sigmoid(network(rows)[:, 0]).tolist()
