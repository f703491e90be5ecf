"""How many events of a type a document reports, and which sentence opens each."""

from collections.abc import Iterator, Sequence
from math import log1p

import numpy as np

from chainapp.events import ROLES
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import FeatureMatrix, Features, log_odds_scale
from chainapp.extraction.trained.first_pass import FirstPass, rival_logits

_LEAST_CHANCE = 0.1  # of a sentence that could open another event
_EARLIER = 8  # sentences that it is compared with


def telling_sentences(clues: FirstPass, column: int) -> list[int]:
    chances = clues.chances[:, column]
    ruled = map(clues.stated.sentence_of, clues.stated.events_like(clues.types[column]))
    return sorted({*np.flatnonzero(chances >= min(_LEAST_CHANCE, chances.max())).tolist(), *ruled})


def opening_rows(clues: FirstPass, column: int, telling: Sequence[int]) -> FeatureMatrix:
    """To ask of each telling sentence but the first whether it opens another event of the type."""
    return FeatureMatrix.of_features(_opening_features(clues, column, telling))


def _opening_features(clues: FirstPass, column: int, telling: Sequence[int]) -> Iterator[Features]:
    page, logits, chances = clues.page, clues.sentences[:, column], clues.chances[:, column]
    rivals = rival_logits(clues.sentences, column)
    facts = _facts_by_sentence(clues)
    ruled = sorted(map(clues.stated.sentence_of, clues.stated.events_like(clues.types[column])))
    further = set(ruled[1:])
    for at, sentence in enumerate(telling[1:], 1):
        earlier = list(telling[max(at - _EARLIER, 0) : at])
        numbers = [
            *log_odds_scale(np.array([logits[sentence], rivals[sentence], logits[earlier].max(), logits[earlier[-1]]])),
            chances[sentence] * 2,
            (page.gists[earlier] @ page.gists[sentence]).max() * 2,
            log1p(sentence - earlier[-1]),
            log1p(at) / 2,
            2 * (sentence in further),
            sentence in ruled[:1],
            log1p(len(ruled)),
            log1p(len(telling)) / 2,
        ]
        for stated in facts:
            here, before = stated[sentence], {key: p for other in earlier for key, p in stated[other].items()}
            new = max((p for key, p in here.items() if all(map(key.isdisjoint, before))), default=0)
            repeated = max((p for key, p in here.items() if not all(map(key.isdisjoint, before))), default=0)
            numbers += [new, repeated, 2 * new * max(before.values(), default=0)]
        tokens = page.text.sentences[sentence]
        words = page.text.words[tokens.start : tokens.stop]
        common = {word for word, rarity in zip(words, page.words.rarity[tokens], strict=True) if rarity < 0.8}
        yield [clues.types[column], f"opens {words[0]}", f"opens {words[:2]}", *sorted(common)], numbers


def _facts_by_sentence(clues: FirstPass) -> list[list[dict[frozenset[object], float]]]:
    """For each role, and for dates and places: what each sentence states, and how surely."""
    facts: list[list[dict[frozenset[object], float]]] = [[{} for _ in clues.sentences] for _ in range(len(ROLES) + 2)]
    for entity in clues.entities:
        words = frozenset[object](word for word in entity.key.split() if len(word) > 3)
        for naming in entity.namings:
            facts[ROLES.index(entity.role)][naming.sentence][words] = 1 / (1 + np.exp(-naming.logit))
    for date in clues.stated.dates:
        if date.span:
            facts[-2][clues.page.sentence_at(date.span)][frozenset([date.end])] = 1
    for mention in clues.stated.places:
        if mention.role == "site":
            sentence = clues.page.text.sentence_of[mention.tokens.start]
            facts[-1][sentence][frozenset([mention.place.name])] = 1
    return facts


def count_rows(clues: FirstPass, column: int, confidence: float, openings: Sequence[float]) -> FeatureMatrix:
    """To ask whether there is a second event of the type, a third, and so on, given the best chances of openings.

    That is often clearer than which sentence opens it.
    """
    name = clues.types[column]
    ruled = len(clues.stated.events_like(name))
    shared = [2 * confidence, 2 * sum(openings) ** 0.5, log1p(clues.chances[:, column].sum()), log1p(ruled)]
    shared += np.log1p(clues.chances[:, column] @ clues.named).tolist()
    return FeatureMatrix.of_features(
        ([name], [*shared, 3 * p**0.5, 2 * sum(openings[rank:]) ** 0.5, log1p(rank), ruled > rank + 1])
        for rank, p in enumerate(openings)
    )


def frames_of(clues: FirstPass, column: int, confidence: float, openings: dict[int, float]) -> list[EventCandidate]:
    """One frame from the start of the text, and one from each opening sentence, given with its event's chance."""
    starts = {0: 1.0} | openings
    stops = [*openings, len(clues.sentences)]
    return [
        EventCandidate(clues, column, range(start, stop), number, confidence * opens)
        for number, ((start, opens), stop) in enumerate(zip(starts.items(), stops, strict=True))
    ]
