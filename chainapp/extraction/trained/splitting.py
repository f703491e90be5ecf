"""How many events of a type a document reports, and which sentence opens each."""

from collections.abc import Iterator, Sequence
from math import log1p

import numpy as np

from chainapp.events import ROLES
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import FeatureMatrix, Features, log_odds_scale
from chainapp.extraction.trained.first_pass import FirstPass, rival_logits

_MIN_PROBABILITY = 0.1  # of a sentence that could open another event
_EARLIER = 8  # sentences that it is compared with


def relevant_sentences(first_pass: FirstPass, column: int) -> list[int]:
    probabilities = first_pass.probabilities[:, column]
    ruled = map(
        first_pass.rule_candidates.sentence_of, first_pass.rule_candidates.events_like(first_pass.types[column])
    )
    return sorted({*np.flatnonzero(probabilities >= min(_MIN_PROBABILITY, probabilities.max())).tolist(), *ruled})


def opening_features(first_pass: FirstPass, column: int, relevant: Sequence[int]) -> FeatureMatrix:
    """Features for classifying whether each relevant sentence but the first opens another event of the type."""
    return FeatureMatrix.of_features(_opening_rows(first_pass, column, relevant))


def _opening_rows(first_pass: FirstPass, column: int, relevant: Sequence[int]) -> Iterator[Features]:
    doc, logits, probabilities = first_pass.doc, first_pass.sentences[:, column], first_pass.probabilities[:, column]
    rivals = rival_logits(first_pass.sentences, column)
    facts = _facts_by_sentence(first_pass)
    ruled = sorted(
        map(first_pass.rule_candidates.sentence_of, first_pass.rule_candidates.events_like(first_pass.types[column]))
    )
    further = set(ruled[1:])
    for at, sentence in enumerate(relevant[1:], 1):
        earlier = list(relevant[max(at - _EARLIER, 0) : at])
        numbers = [
            *log_odds_scale(np.array([logits[sentence], rivals[sentence], logits[earlier].max(), logits[earlier[-1]]])),
            probabilities[sentence] * 2,
            (doc.sentence_vectors[earlier] @ doc.sentence_vectors[sentence]).max() * 2,
            log1p(sentence - earlier[-1]),
            log1p(at) / 2,
            2 * (sentence in further),
            sentence in ruled[:1],
            log1p(len(ruled)),
            log1p(len(relevant)) / 2,
        ]
        for by_sentence in facts:
            here, before = by_sentence[sentence], {key: p for other in earlier for key, p in by_sentence[other].items()}
            new = max((p for key, p in here.items() if all(map(key.isdisjoint, before))), default=0)
            repeated = max((p for key, p in here.items() if not all(map(key.isdisjoint, before))), default=0)
            numbers += [new, repeated, 2 * new * max(before.values(), default=0)]
        tokens = doc.text.sentences[sentence]
        words = doc.text.words[tokens.start : tokens.stop]
        common = {word for word, rarity in zip(words, doc.words.rarity[tokens], strict=True) if rarity < 0.8}
        yield [first_pass.types[column], f"opens {words[0]}", f"opens {words[:2]}", *sorted(common)], numbers


def _facts_by_sentence(first_pass: FirstPass) -> list[list[dict[frozenset[object], float]]]:
    """For each role, and for dates and places: what each sentence states, and how surely."""
    facts: list[list[dict[frozenset[object], float]]] = [
        [{} for _ in first_pass.sentences] for _ in range(len(ROLES) + 2)
    ]
    for entity in first_pass.entities:
        words = frozenset[object](word for word in entity.key.split() if len(word) > 3)
        for mention in entity.mentions:
            facts[ROLES.index(entity.role)][mention.sentence][words] = 1 / (1 + np.exp(-mention.logit))
    for date in first_pass.rule_candidates.dates:
        if date.span:
            facts[-2][first_pass.doc.sentence_at(date.span)][frozenset([date.end])] = 1
    for place_mention in first_pass.rule_candidates.places:
        if place_mention.role == "site":
            sentence = first_pass.doc.text.sentence_of[place_mention.tokens.start]
            facts[-1][sentence][frozenset([place_mention.place.name])] = 1
    return facts


def count_features(first_pass: FirstPass, column: int, confidence: float, openings: Sequence[float]) -> FeatureMatrix:
    """Features for classifying whether there is a second event of the type, a third, and so on.

    That is often clearer than which sentence opens it.
    """
    name = first_pass.types[column]
    ruled = len(first_pass.rule_candidates.events_like(name))
    shared = [2 * confidence, 2 * sum(openings) ** 0.5, log1p(first_pass.probabilities[:, column].sum()), log1p(ruled)]
    shared += np.log1p(first_pass.probabilities[:, column] @ first_pass.named).tolist()
    return FeatureMatrix.of_features(
        ([name], [*shared, 3 * p**0.5, 2 * sum(openings[rank:]) ** 0.5, log1p(rank), ruled > rank + 1])
        for rank, p in enumerate(openings)
    )


def candidates_of(
    first_pass: FirstPass, column: int, confidence: float, openings: dict[int, float]
) -> list[EventCandidate]:
    """One event candidate from the start of the text, and one from each opening, given with its probability."""
    starts = {0: 1.0} | openings
    stops = [*openings, len(first_pass.sentences)]
    return [
        EventCandidate(first_pass, column, range(start, stop), number, confidence * opens)
        for number, ((start, opens), stop) in enumerate(zip(starts.items(), stops, strict=True))
    ]
