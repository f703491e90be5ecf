"""The first pass: what the words suggest of a document, of each sentence and of each phrase."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chainapp.events import ROLES, Role
from chainapp.extraction.trained.bag_of_words import document_features, sentence_features
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import Floats, sigmoid
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.phrases import CandidateSpans, SpanFeaturizer
from chainapp.extraction.trained.rule_candidates import RuleCandidates
from chainapp.nlp.datelines import agency_in

_MIN_LOGIT = -4.0  # of a phrase that is worth a second look
_MINOR_WORDS = frozenset({"of", "and", "for", "de", "du", "des", "la", "del", "d", "l", "s", "y"})
_MAX_MENTIONS = 150
_PHRASES_AT_ONCE = 2000  # which bounds the memory for a long document


class RoleMention(NamedTuple):
    """A span of tokens, with the logit that it names a participant in some role."""

    first: int
    last: int
    sentence: int
    logit: float

    def overlaps(self, other: "RoleMention") -> bool:
        return self.first <= other.last and other.first <= self.last


@dataclass(frozen=True, eq=False)
class Entity:
    """All the mentions in one role that share a wording, best first."""

    role: Role
    key: str
    mentions: list[RoleMention]

    @cached_property
    def words(self) -> frozenset[str]:
        """The entity's content words, in the singular."""
        return frozenset(word.removesuffix("s") for word in self.key.split() if word not in _MINOR_WORDS)


class Opinion(NamedTuple):
    """Another model's logits, NaN where it has none, and their interpolation weight in each column."""

    logits: Floats
    trust: Floats

    def blended(self, own: Floats, first_row: int = 0) -> Floats:
        return own + self.trust * np.nan_to_num(self.logits[first_row : first_row + len(own)] - own)


class Opinions(NamedTuple):
    of_sentences: Opinion
    of_phrases: Opinion


@dataclass(frozen=True, eq=False)
class FirstPass:
    doc: Doc
    rule_candidates: RuleCandidates
    types: tuple[str, ...]
    document: Floats  # log-odds for each type
    sentences: Floats  # log-odds, sentences × types
    entities: list[Entity]
    word_weights: Floats  # tokens × types: what each word adds to its sentence's log-odds

    @classmethod
    def gather(
        cls,
        networks: Mapping[str, Network],
        rule_candidates: RuleCandidates,
        phrases: CandidateSpans,
        second: Opinions | None = None,
    ) -> "FirstPass":
        """Run the document, sentence and phrase networks. Participants are sought only among the `phrases`."""
        doc = rule_candidates.doc
        sentences = sentence_features(doc)
        terms, logits = networks["sentence"].weights_of(sentences), networks["sentence"](sentences)
        return cls(
            doc,
            rule_candidates,
            doc.context.rules.renamed(networks["document"].outputs),
            networks["document"](document_features(doc))[0],
            second.of_sentences.blended(logits) if second else logits,
            _entities(networks["phrase"], rule_candidates, phrases, second.of_phrases if second else None),
            terms.reshape(len(doc.text.words), -1, terms.shape[1]).sum(axis=1),
        )

    @classmethod
    def in_all_of(cls, doc: Doc, networks: Mapping[str, Network]) -> "FirstPass":
        return cls.gather(networks, RuleCandidates(doc, doc.every_sentence), CandidateSpans.of(doc, doc.every_sentence))

    @cached_property
    def probabilities(self) -> Floats:
        return sigmoid(self.sentences)

    @cached_property
    def named(self) -> Floats:
        """Sentences × roles: the best probability that the sentence names a participant."""
        logits = np.full((len(self.sentences), len(ROLES)), -9.0)
        for entity in self.entities:
            for mention in entity.mentions:
                cell = mention.sentence, ROLES.index(entity.role)
                logits[cell] = max(logits[cell], mention.logit)
        return sigmoid(logits)

    @cached_property
    def mention_ends(self) -> Floats:
        """For each token, the probability that it ends the name of a participant."""
        logits = np.full(len(self.word_weights), -9.0)
        for entity in self.entities:
            for mention in entity.mentions:
                logits[mention.last] = max(logits[mention.last], mention.logit)
        return sigmoid(logits)


def rival_logits(logits: Floats, column: int) -> Floats:
    """The best log-odds of any other type."""
    return np.delete(logits, column, axis=-1).max(axis=-1, initial=-9)


def _entities(
    network: Network, rule_candidates: RuleCandidates, every: CandidateSpans, second: Opinion | None
) -> list[Entity]:
    doc = rule_candidates.doc
    found: list[tuple[float, int, int, int]] = []
    reader = SpanFeaturizer(doc)
    for at in range(0, len(every), _PHRASES_AT_ONCE):
        phrases = every[at : at + _PHRASES_AT_ONCE]
        logits = network(reader.features(phrases))
        logits = second.blended(logits, at) if second else logits
        indices, roles = np.nonzero(logits > _MIN_LOGIT)
        columns = logits[indices, roles], roles, phrases.firsts[indices], phrases.lasts[indices]
        found += zip(*(column.tolist() for column in columns), strict=True)
    mentions = defaultdict(list)
    for logit, column, first, last in sorted(found, reverse=True)[: _MAX_MENTIONS + len(doc.text.sentences)]:
        mentions[ROLES[column], doc.key(first, last)].append(
            RoleMention(first, last, doc.text.sentence_of[first], logit)
        )
    for role, first, last in rule_candidates.ruled_names:
        mentions.setdefault(
            (role, doc.key(first, last)), [RoleMention(first, last, doc.text.sentence_of[first], _MIN_LOGIT)]
        )
    agency = agency_in(doc.text.raw)
    kept = {name: [one for one in its if doc.text.starts[one.first] not in agency] for name, its in mentions.items()}
    return [Entity(role, key, its) for (role, key), its in kept.items() if its]
