"""The first pass: what the words suggest of a document, of each sentence and of each phrase."""

import datetime
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chainapp.events import ROLES, DateRange, Role
from chainapp.extractor.labels import name_key
from chainapp.extractor.network import Network
from chainapp.extractor.page import Page, Setting
from chainapp.extractor.phrases import Phrases, phrase_rows
from chainapp.extractor.rows import Floats, Ints, chance
from chainapp.extractor.topics import document_row, sentence_rows
from chainapp.places.mentions import Mention, find_places
from chainapp.text.dates import find_dates, own_day
from chainapp.text.numbers import NUMBER_WORDS, number_at
from chainapp.text.tolls import Kind, find_tolls, total

_LEAST_LOGIT = -3.5  # of a phrase that is worth a second look
_MOST_NAMINGS = 150
_SENTENCES_AT_ONCE = 100  # which bounds the memory for a long document


class Naming(NamedTuple):
    """A phrase, as one that names somebody or something in a role."""

    first: int
    last: int
    sentence: int
    logit: float


@dataclass(frozen=True, eq=False)
class Entity:
    """All the namings in one role that share a wording, best first."""

    role: Role
    key: str
    namings: list[Naming]


class StatedToll(NamedTuple):
    kind: Kind
    count: int
    tokens: range
    is_firm: bool


@dataclass(frozen=True, eq=False)
class Clues:
    page: Page
    setting: Setting
    types: tuple[str, ...]
    document: Floats  # log-odds for each type
    sentences: Floats  # log-odds, sentences × types
    entities: list[Entity]
    word_weights: Floats  # tokens × types: what each word adds to its sentence's log-odds

    @classmethod
    def gather(cls, networks: Mapping[str, Network], page: Page, setting: Setting, to_read: Ints) -> "Clues":
        """Participants are sought only in the sentences `to_read`."""
        sentences = sentence_rows(page)
        terms = networks["sentence"].weights_of(sentences)
        return cls(
            page,
            setting,
            networks["document"].outputs,
            networks["document"](document_row(page))[0],
            networks["sentence"](sentences),
            _entities(networks["phrase"], page, to_read),
            terms.reshape(len(page.text.words), -1, terms.shape[1]).sum(axis=1),
        )

    @cached_property
    def chances(self) -> Floats:
        return chance(self.sentences)

    @cached_property
    def named(self) -> Floats:
        """Sentences × roles: the best chance that the sentence names a participant."""
        logits = np.full((len(self.sentences), len(ROLES)), -9.0)
        for entity in self.entities:
            for naming in entity.namings:
                cell = naming.sentence, ROLES.index(entity.role)
                logits[cell] = max(logits[cell], naming.logit)
        return chance(logits)

    @cached_property
    def day(self) -> datetime.date | None:
        return own_day(self.page.text, self.setting.published, self.setting.language)

    @cached_property
    def dates(self) -> list[DateRange]:
        return find_dates(self.page.text, self.setting.published, self.setting.language)

    @cached_property
    def places(self) -> list[Mention]:
        return find_places(self.page.text, self.setting.language, aliases=self.setting.knowledge.places)

    @cached_property
    def tolls(self) -> list[StatedToll]:
        """One for each sentence and kind."""
        text, groups = self.page.text, defaultdict(list)
        for toll in find_tolls(text, self.setting.language):
            if toll.count is not None:
                groups[self.page.sentence_at(toll.span), toll.kind, toll.is_firm].append(toll)
        return [
            StatedToll(kind, total(tolls) or 0, text.tokens_in(tolls[0].span), is_firm)
            for (_, kind, is_firm), tolls in groups.items()
        ]

    @cached_property
    def numbers(self) -> list[tuple[int, range]]:
        text, found, done = self.page.text, [], 0
        for at in [at for at, word in enumerate(text.words) if word in NUMBER_WORDS or word[0].isdigit()]:
            if at >= done and (number := number_at(text, at, self.setting.language)):
                done = number[1]
                found.append((number[0], range(at, done)))
        return found


def _entities(network: Network, page: Page, to_read: Ints) -> list[Entity]:
    found: list[tuple[float, int, int, int]] = []
    for at in range(0, len(to_read), _SENTENCES_AT_ONCE):
        if phrases := Phrases.of(page, to_read[at : at + _SENTENCES_AT_ONCE]):
            logits = network(phrase_rows(page, phrases))
            rows, roles = np.nonzero(logits > _LEAST_LOGIT)
            columns = logits[rows, roles], roles, phrases.firsts[rows], phrases.lasts[rows]
            found += zip(*(column.tolist() for column in columns), strict=True)
    namings = defaultdict(list)
    for logit, role, first, last in sorted(found, reverse=True)[: _MOST_NAMINGS + len(to_read)]:
        key = name_key(" ".join(page.text.words[first : last + 1]))
        namings[ROLES[role], key].append(Naming(first, last, page.text.sentence_of[first], logit))
    return [Entity(role, key, its) for (role, key), its in namings.items()]
