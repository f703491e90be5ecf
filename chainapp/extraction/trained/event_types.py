"""Which types of event a document reports."""

from collections.abc import Sequence
from math import log1p

import numpy as np

from chainapp.extraction.trained.features import FeatureMatrix, Features, log_odds_scale
from chainapp.extraction.trained.first_pass import FirstPass, rival_logits
from chainapp.extraction.trained.rule_candidates import RuleCandidates

_TYPES_CONSIDERED = 5


def likely_types(clues: FirstPass) -> list[int]:
    ruled = {event.type for event in clues.stated.events}
    scores = clues.document + clues.sentences.max(axis=0) + [6 * (name in ruled) for name in clues.types]
    return np.argsort(-scores, kind="stable")[:_TYPES_CONSIDERED].tolist()


def type_rows(clues: FirstPass, columns: Sequence[int], with_rules: bool = True) -> FeatureMatrix:
    """To ask of each type whether the document reports it."""
    return FeatureMatrix.of_features(
        _type_features(clues, column, rank, with_rules) for rank, column in enumerate(columns)
    )


def _type_features(clues: FirstPass, column: int, rank: int, with_rules: bool) -> Features:
    logits, chances = clues.sentences[:, column], clues.chances[:, column]
    order = np.argsort(-logits)
    best = order[0]
    top = np.append(logits[order[:3]], [-9, -9])[:3]
    share = chances / clues.chances.max(axis=1)
    rivals = rival_logits(clues.sentences, column)
    scores = [clues.document[column], rival_logits(clues.document, column), *top, logits[0], rivals[best], rivals.max()]
    numbers = [
        *log_odds_scale(np.array(scores)),
        *(2 * (clues.named * share[:, None] ** 2).max(axis=0)),
        *(2 * clues.named[best]),
        *clues.named.max(axis=0),
        2 * (clues.named.sum(axis=1) * chances).max() ** 0.5,
        log1p(chances.sum()),
        chances.max() * 2,
        (chances * share).max() * 2,
        log1p(best) / 2,
        log1p(len(logits)) / 2,
        rank == 0,
    ]
    name = clues.types[column]
    named = [f"{name} {entity.role} {entity.key}" for entity in clues.entities[:8] if entity.namings[0].logit > -1]
    ruled_names, ruled_numbers = _ruled_type_features(clues.stated, name, best)
    if with_rules and clues.page.setting.rules.cover(name, clues.page.setting.language):
        return [name, *named, *ruled_names], [*numbers, 0, *ruled_numbers]
    return [f"{name} without rules", *named], [*numbers, 2, *[0] * len(ruled_numbers)]


def _ruled_type_features(stated: RuleCandidates, name: str, best_sentence: int) -> Features:
    kin = stated.events_like(name)
    same = [event for event in kin if event.type == name]
    others = [event for event in stated.events if event.type != name]
    hits = [hit for hit in stated.page.hits if hit.type == name]
    numbers = [
        *(2 * max((event.confidence or 0 for event in events), default=0) for events in (same, kin, others)),
        bool(same),
        bool(same) and same[0] is stated.events[0],
        log1p(len(kin)),
        any(stated.sentence_of(event) == best_sentence for event in others),
        log1p(sum(hit.is_weak for hit in hits)),
        log1p(sum(not hit.is_weak for hit in hits)),
        log1p(len(stated.page.hits)) / 2,
    ]
    names = {f"{name} ruled {event.type}" for event in stated.events}
    return sorted(names | {f"{name} {stated.page.text.words[hit.tokens.start][:6]}" for hit in hits}), numbers
