"""Which types of event a document reports."""

from collections.abc import Sequence
from math import log1p

import numpy as np

from chainapp.extraction.trained.features import FeatureMatrix, Features, log_odds_scale
from chainapp.extraction.trained.first_pass import FirstPass, rival_logits
from chainapp.extraction.trained.rule_candidates import RuleCandidates

_TYPES_CONSIDERED = 5


def likely_types(first_pass: FirstPass) -> list[int]:
    ruled = {event.type for event in first_pass.rule_candidates.events}
    scores = first_pass.document + first_pass.sentences.max(axis=0) + [6 * (name in ruled) for name in first_pass.types]
    return np.argsort(-scores, kind="stable")[:_TYPES_CONSIDERED].tolist()


def type_features(first_pass: FirstPass, columns: Sequence[int], with_rules: bool = True) -> FeatureMatrix:
    """Features for classifying whether the document reports each of these types, a row for each."""
    return FeatureMatrix.of_features(
        _type_row(first_pass, column, rank, with_rules) for rank, column in enumerate(columns)
    )


def _type_row(first_pass: FirstPass, column: int, rank: int, with_rules: bool) -> Features:
    logits, probabilities = first_pass.sentences[:, column], first_pass.probabilities[:, column]
    order = np.argsort(-logits)
    best = order[0]
    top = np.append(logits[order[:3]], [-9, -9])[:3]
    share = probabilities / first_pass.probabilities.max(axis=1)
    rivals = rival_logits(first_pass.sentences, column)
    scores = [
        first_pass.document[column],
        rival_logits(first_pass.document, column),
        *top,
        logits[0],
        rivals[best],
        rivals.max(),
    ]
    numbers = [
        *log_odds_scale(np.array(scores)),
        *(2 * (first_pass.named * share[:, None] ** 2).max(axis=0)),
        *(2 * first_pass.named[best]),
        *first_pass.named.max(axis=0),
        2 * (first_pass.named.sum(axis=1) * probabilities).max() ** 0.5,
        log1p(probabilities.sum()),
        probabilities.max() * 2,
        (probabilities * share).max() * 2,
        log1p(best) / 2,
        log1p(len(logits)) / 2,
        rank == 0,
    ]
    name = first_pass.types[column]
    named = [
        f"{name} {entity.role} {entity.key}" for entity in first_pass.entities[:8] if entity.mentions[0].logit > -1
    ]
    ruled_names, ruled_numbers = _ruled_type_features(first_pass.rule_candidates, name, best)
    if with_rules and first_pass.doc.context.rules.cover(name, first_pass.doc.context.language):
        return [name, *named, *ruled_names], [*numbers, 0, *ruled_numbers]
    return [f"{name} without rules", *named], [*numbers, 2, *[0] * len(ruled_numbers)]


def _ruled_type_features(rule_candidates: RuleCandidates, name: str, best_sentence: int) -> Features:
    same_family = rule_candidates.events_like(name)
    same = [event for event in same_family if event.type == name]
    others = [event for event in rule_candidates.events if event.type != name]
    hits = [hit for hit in rule_candidates.doc.hits if hit.type == name]
    numbers = [
        *(2 * max((event.confidence or 0 for event in events), default=0) for events in (same, same_family, others)),
        bool(same),
        bool(same) and same[0] is rule_candidates.events[0],
        log1p(len(same_family)),
        any(rule_candidates.sentence_of(event) == best_sentence for event in others),
        log1p(sum(hit.is_weak for hit in hits)),
        log1p(sum(not hit.is_weak for hit in hits)),
        log1p(len(rule_candidates.doc.hits)) / 2,
    ]
    names = {f"{name} ruled {event.type}" for event in rule_candidates.events}
    return sorted(names | {f"{name} {rule_candidates.doc.text.words[hit.tokens.start][:6]}" for hit in hits}), numbers
