"""The first pass: what the words suggest of a document, of each sentence and of each phrase."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chainapp.events import ROLES, Role
from chainapp.extraction.trained.bag_of_words import document_row, sentence_rows
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import Floats, sigmoid
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.phrases import CandidateSpans, SpanFeaturizer
from chainapp.extraction.trained.rule_candidates import RuleCandidates
from chainapp.nlp.datelines import agency_in

_LEAST_LOGIT = -4.0  # of a phrase that is worth a second look
_MINOR_WORDS = frozenset({"of", "and", "for", "de", "du", "des", "la", "del", "d", "l", "s", "y"})
_MOST_NAMINGS = 150
_PHRASES_AT_ONCE = 2000  # which bounds the memory for a long document


class RoleMention(NamedTuple):
    """A phrase, as one that names somebody or something in a role."""

    first: int
    last: int
    sentence: int
    logit: float

    def overlaps(self, other: "RoleMention") -> bool:
        return self.first <= other.last and other.first <= self.last


@dataclass(frozen=True, eq=False)
class Entity:
    """All the namings in one role that share a wording, best first."""

    role: Role
    key: str
    namings: list[RoleMention]

    @cached_property
    def words(self) -> frozenset[str]:
        """Those that carry its meaning, in the singular."""
        return frozenset(word.removesuffix("s") for word in self.key.split() if word not in _MINOR_WORDS)


class Opinion(NamedTuple):
    """Another reader's log-odds, NaN where it has none, and the share that it gets in each column."""

    logits: Floats
    trust: Floats

    def blended(self, own: Floats, first_row: int = 0) -> Floats:
        return own + self.trust * np.nan_to_num(self.logits[first_row : first_row + len(own)] - own)


class Opinions(NamedTuple):
    of_sentences: Opinion
    of_phrases: Opinion


@dataclass(frozen=True, eq=False)
class FirstPass:
    page: Doc
    stated: RuleCandidates
    types: tuple[str, ...]
    document: Floats  # log-odds for each type
    sentences: Floats  # log-odds, sentences × types
    entities: list[Entity]
    word_weights: Floats  # tokens × types: what each word adds to its sentence's log-odds

    @classmethod
    def gather(
        cls,
        networks: Mapping[str, Network],
        stated: RuleCandidates,
        phrases: CandidateSpans,
        second: Opinions | None = None,
    ) -> "FirstPass":
        """Participants are sought only among the `phrases`."""
        page = stated.page
        sentences = sentence_rows(page)
        terms, logits = networks["sentence"].weights_of(sentences), networks["sentence"](sentences)
        return cls(
            page,
            stated,
            page.setting.rules.renamed(networks["document"].outputs),
            networks["document"](document_row(page))[0],
            second.of_sentences.blended(logits) if second else logits,
            _entities(networks["phrase"], stated, phrases, second.of_phrases if second else None),
            terms.reshape(len(page.text.words), -1, terms.shape[1]).sum(axis=1),
        )

    @classmethod
    def in_all_of(cls, page: Doc, networks: Mapping[str, Network]) -> "FirstPass":
        return cls.gather(
            networks, RuleCandidates(page, page.every_sentence), CandidateSpans.of(page, page.every_sentence)
        )

    @cached_property
    def chances(self) -> Floats:
        return sigmoid(self.sentences)

    @cached_property
    def named(self) -> Floats:
        """Sentences × roles: the best chance that the sentence names a participant."""
        logits = np.full((len(self.sentences), len(ROLES)), -9.0)
        for entity in self.entities:
            for naming in entity.namings:
                cell = naming.sentence, ROLES.index(entity.role)
                logits[cell] = max(logits[cell], naming.logit)
        return sigmoid(logits)

    @cached_property
    def naming(self) -> Floats:
        """For each token, the chance that it ends the name of a participant."""
        logits = np.full(len(self.word_weights), -9.0)
        for entity in self.entities:
            for naming in entity.namings:
                logits[naming.last] = max(logits[naming.last], naming.logit)
        return sigmoid(logits)


def rival_logits(logits: Floats, column: int) -> Floats:
    """The best log-odds of any other type."""
    return np.delete(logits, column, axis=-1).max(axis=-1, initial=-9)


def _entities(network: Network, stated: RuleCandidates, every: CandidateSpans, second: Opinion | None) -> list[Entity]:
    page = stated.page
    found: list[tuple[float, int, int, int]] = []
    reader = SpanFeaturizer(page)
    for at in range(0, len(every), _PHRASES_AT_ONCE):
        phrases = every[at : at + _PHRASES_AT_ONCE]
        logits = network(reader.rows(phrases))
        logits = second.blended(logits, at) if second else logits
        rows, roles = np.nonzero(logits > _LEAST_LOGIT)
        columns = logits[rows, roles], roles, phrases.firsts[rows], phrases.lasts[rows]
        found += zip(*(column.tolist() for column in columns), strict=True)
    namings = defaultdict(list)
    for logit, column, first, last in sorted(found, reverse=True)[: _MOST_NAMINGS + len(page.text.sentences)]:
        namings[ROLES[column], page.key(first, last)].append(
            RoleMention(first, last, page.text.sentence_of[first], logit)
        )
    for role, first, last in stated.ruled_names:
        namings.setdefault(
            (role, page.key(first, last)), [RoleMention(first, last, page.text.sentence_of[first], _LEAST_LOGIT)]
        )
    agency = agency_in(page.text.raw)
    kept = {name: [one for one in its if page.text.starts[one.first] not in agency] for name, its in namings.items()}
    return [Entity(role, key, its) for (role, key), its in kept.items() if its]
