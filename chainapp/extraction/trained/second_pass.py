"""The second pass: from the first pass's scores to events."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from itertools import accumulate
from typing import Any

import numpy as np

from chainapp.events import Answers, Event
from chainapp.extraction.trained import event_types, participants, splitting
from chainapp.extraction.trained.decoding import decode_participants
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import FeatureMatrix, sigmoid, with_odds_times
from chainapp.extraction.trained.fields import FIELDS
from chainapp.extraction.trained.first_pass import FirstPass
from chainapp.extraction.trained.network import Network

# An answer raises the expected F1 when its probability is above half of that F1. An event brings its fields along, and
# they are less sure than it is.
THRESHOLD = 0.38
_RUNNER_UP_THRESHOLD = 0.04
_RUNNERS_UP = 3
_MOST_OF_A_TYPE = 20


class Pooling(IntEnum):
    """When types are rivals for one event, which is given under the likeliest if they are likely enough together."""

    NONE = 0
    AS_FALLBACK = 1  # where no type is likely enough alone
    ALWAYS = 2


def extract(
    networks: Mapping[str, Network], first_pass: FirstPass, wariness: float, pooling: Pooling = Pooling.NONE
) -> tuple[Event, ...]:
    """Decode a document's events: the likeliest type first, and those of one type in the order of the text."""
    probabilities, threshold = type_probabilities(networks, first_pass), with_odds_times(THRESHOLD, wariness)
    ranked = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    chosen = [column for column in ranked if probabilities[column] >= threshold]
    if pooling:
        knowledge = first_pass.doc.context.rules.knowledge
        ranked = [column for column in ranked if knowledge.current_type(first_pass.types[column])]
        is_likely = sum(probabilities[column] for column in ranked) >= threshold
        chosen = ranked[:is_likely] if pooling == Pooling.ALWAYS or set(chosen).isdisjoint(ranked) else chosen
    near = [first_pass.types[at] for at in ranked if at not in chosen and probabilities[at] > _RUNNER_UP_THRESHOLD]
    return tuple(
        _event(networks, candidate, tuple(near[:_RUNNERS_UP]), wariness)
        for column in chosen
        for candidate in split(networks, first_pass, column, probabilities[column], threshold)
    )


def type_probabilities(networks: Mapping[str, Network], first_pass: FirstPass) -> dict[int, float]:
    columns = event_types.likely_types(first_pass)
    return dict(
        zip(columns, _probabilities(networks["type"], event_types.type_features(first_pass, columns)), strict=True)
    )


def split(
    networks: Mapping[str, Network], first_pass: FirstPass, column: int, confidence: float, threshold: float = THRESHOLD
) -> list[EventCandidate]:
    further = {}
    if best := openings(networks, first_pass, column):
        probabilities = _probabilities(
            networks["count"], splitting.count_features(first_pass, column, confidence, [*best.values()])
        )
        # A third event is no likelier than a second.
        further = {
            at: p for at, p in zip(best, accumulate(probabilities, min), strict=True) if p * confidence >= threshold
        }
    return splitting.candidates_of(first_pass, column, confidence, dict(sorted(further.items())))


def openings(networks: Mapping[str, Network], first_pass: FirstPass, column: int) -> dict[int, float]:
    """The sentences that may open another event of the type, likeliest first, with their probabilities."""
    relevant = splitting.relevant_sentences(first_pass, column)
    probabilities = (
        _probabilities(networks["opening"], splitting.opening_features(first_pass, column, relevant))
        if relevant[1:]
        else []
    )
    return dict(sorted(zip(relevant[1:], probabilities, strict=True), key=lambda pair: -pair[1])[: _MOST_OF_A_TYPE - 1])


def _event(
    networks: Mapping[str, Network], candidate: EventCandidate, other_types: tuple[str, ...], wariness: float
) -> Event:
    doc = candidate.first_pass.doc
    (date, *dates), (place, *places), (killed, *other_killed), (wounded, *other_wounded) = (
        list(_ranked(networks[name], name, candidate)) for name in ("date", "place", "killed", "wounded")
    )
    options = participants.candidates(candidate)
    probabilities = (
        _probabilities(networks["participant"], participants.participant_features(candidate, options))
        if options
        else []
    )
    chosen, passed_over = decode_participants(candidate, options, probabilities, wariness)
    return Event(
        candidate.type,
        date,
        place,
        chosen,
        killed and killed.count,
        wounded and wounded.count,
        confidence=round(candidate.confidence, 3),
        type_span=doc.citable(candidate.ruled.type_span or doc.text.span(candidate.trigger, candidate.trigger + 1)),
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


def _ranked(network: Network, field: str, candidate: EventCandidate) -> Iterator[Any]:
    """Softmax over a field's candidates. Yields the best value, which may be None, and then its runners-up."""
    values, rows = zip(*FIELDS[field].options(candidate), strict=True)
    logits = network(FeatureMatrix.of_features(rows))[:, 0]
    probabilities = np.exp(logits - np.logaddexp.reduce(logits))
    for rank, at in enumerate(np.argsort(probabilities)[::-1][: 1 + _RUNNERS_UP]):
        if value := values[at]:
            if not rank or probabilities[at] > _RUNNER_UP_THRESHOLD:
                yield value.but(span=candidate.first_pass.doc.citable(value.span))
        elif not rank:
            yield None


def _probabilities(network: Network, features: FeatureMatrix) -> list[float]:
    return sigmoid(network(features)[:, 0]).tolist()
