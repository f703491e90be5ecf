"""Which types of event a document reports, how many of each, and which sentences tell of which."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log1p

import numpy as np

from chainapp.events import ROLES
from chainapp.extractor.clues import Clues
from chainapp.extractor.rows import Features, Floats, Rows, log_odds_scale

_TYPES_CONSIDERED = 5
_LEAST_CHANCE = 0.1  # of a sentence that could open another event
_EARLIER = 8  # sentences that it is compared with


@dataclass(frozen=True, eq=False)
class Frame:
    """An event before its details are known: a type, and the stretch of sentences that tells of it."""

    clues: Clues
    column: int  # of its type
    sentences: range
    number: int  # among those of its type
    confidence: float

    @property
    def type(self) -> str:
        return self.clues.types[self.column]

    @property
    def is_alone(self) -> bool:
        return len(self.sentences) == len(self.clues.sentences)

    @cached_property
    def anchor(self) -> int:
        """The sentence that tells of it best."""
        return self.sentences[np.argmax(self.clues.sentences[self.sentences, self.column])]

    @cached_property
    def trigger(self) -> int:
        """The token that most suggests it."""
        tokens = self.clues.page.text.sentences[self.anchor]
        return tokens[np.argmax(self.clues.word_weights[tokens, self.column])]

    @cached_property
    def focus(self) -> list[float]:
        """For each sentence, the chance that it tells of this event."""
        share = np.full(len(self.clues.sentences), 0.2)
        share[self.sentences] = 1
        return (self.clues.chances[:, self.column] * share + 1e-6).tolist()

    def describe(self, sentence: int) -> list[float]:
        """How a sentence stands to this event."""
        return self._descriptions[sentence]

    @cached_property
    def _descriptions(self) -> list[list[float]]:
        own = self.clues.sentences[:, self.column]
        rival = _rivals(self.clues.sentences, self.column)
        position = np.arange(len(own))
        columns = [
            *map(log_odds_scale, (own, rival, own - own[self.anchor])),
            np.tanh((own - rival) / 2),
            (self.sentences.start <= position) & (position < self.sentences.stop),
            position == self.anchor,
            position < self.anchor,
            np.log1p(np.abs(position - self.anchor)) / 2,
            position == 0,
            np.full(len(own), self.is_alone),
            np.full(len(own), self.number > 0),
        ]
        return np.array(columns).T.tolist()


def _rivals(logits: Floats, column: int) -> Floats:
    """The best log-odds of any other type."""
    return np.delete(logits, column, axis=-1).max(axis=-1, initial=-9)


def likely_types(clues: Clues) -> list[int]:
    return np.argsort(-clues.document - clues.sentences.max(axis=0), kind="stable")[:_TYPES_CONSIDERED].tolist()


def type_rows(clues: Clues, columns: Sequence[int]) -> Rows:
    """To ask of each type whether the document reports it."""
    return Rows.of_features(_type_features(clues, column, rank) for rank, column in enumerate(columns))


def _type_features(clues: Clues, column: int, rank: int) -> Features:
    logits, chances = clues.sentences[:, column], clues.chances[:, column]
    order = np.argsort(-logits)
    best = order[0]
    top = np.append(logits[order[:3]], [-9, -9])[:3]
    share = chances / clues.chances.max(axis=1)
    rivals = _rivals(clues.sentences, column)
    scores = [clues.document[column], _rivals(clues.document, column), *top, logits[0], rivals[best], rivals.max()]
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
    return [name, *named], numbers


def telling_sentences(clues: Clues, column: int) -> list[int]:
    chances = clues.chances[:, column]
    return np.flatnonzero(chances >= min(_LEAST_CHANCE, chances.max())).tolist()


def opening_rows(clues: Clues, column: int, telling: Sequence[int]) -> Rows:
    """To ask of each telling sentence but the first whether it opens another event of the type."""
    return Rows.of_features(_opening_features(clues, column, telling))


def _opening_features(clues: Clues, column: int, telling: Sequence[int]) -> Iterator[Features]:
    page, logits, chances = clues.page, clues.sentences[:, column], clues.chances[:, column]
    rivals = _rivals(clues.sentences, column)
    facts = _facts_by_sentence(clues)
    for at, sentence in enumerate(telling[1:], 1):
        earlier = list(telling[max(at - _EARLIER, 0) : at])
        numbers = [
            *log_odds_scale(np.array([logits[sentence], rivals[sentence], logits[earlier].max(), logits[earlier[-1]]])),
            chances[sentence] * 2,
            (page.gists[earlier] @ page.gists[sentence]).max() * 2,
            log1p(sentence - earlier[-1]),
            log1p(at) / 2,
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


def _facts_by_sentence(clues: Clues) -> list[list[dict[frozenset[object], float]]]:
    """For each role, and for dates and places: what each sentence states, and how surely."""
    facts: list[list[dict[frozenset[object], float]]] = [[{} for _ in clues.sentences] for _ in range(len(ROLES) + 2)]
    for entity in clues.entities:
        words = frozenset[object](word for word in entity.key.split() if len(word) > 3)
        for naming in entity.namings:
            facts[ROLES.index(entity.role)][naming.sentence][words] = 1 / (1 + np.exp(-naming.logit))
    for date in clues.dates:
        if date.span:
            facts[-2][clues.page.sentence_at(date.span)][frozenset([date.end])] = 1
    for mention in clues.places:
        if mention.role == "site":
            sentence = clues.page.text.sentence_of[mention.tokens.start]
            facts[-1][sentence][frozenset([mention.place.name])] = 1
    return facts


def frames_of(clues: Clues, column: int, confidence: float, openings: dict[int, float]) -> list[Frame]:
    """One frame from the start of the text, and one from each opening sentence, given with its chance."""
    starts = {0: 1.0} | openings
    stops = [*openings, len(clues.sentences)]
    return [
        Frame(clues, column, range(start, stop), number, confidence * opens)
        for number, ((start, opens), stop) in enumerate(zip(starts.items(), stops, strict=True))
    ]
