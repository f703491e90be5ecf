"""The words by which a codebook describes a field, and how much each word of a text is like them."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chainapp.events import Field
from chainapp.extraction.fields.scopes import REACH, Scope
from chainapp.extraction.trained.doc import unit_length
from chainapp.extraction.trained.features import Floats, Ints
from chainapp.extraction.trained.word_features import CONTENT, Words
from chainapp.nlp.stems import stem
from chainapp.nlp.tokens import word_set, words_of

_UNRELATED, _SYNONYMOUS = 0.45, 0.85  # cosine similarity
_BE = word_set("was were been be being")
_CLAUSE = re.compile(r"\b(?:that|who|which) (?:ha[sd] |have )?(is |are |was |were |been )?(\w+(?: or (?!that )\w+)*)")
_TOLLS = {"killed": "killed dead died deaths fatal fatalities", "wounded": "wounded injured hurt"}
_EMPTY_WORDS = word_set("number count amount how many much so far whether any name names each one other")


@dataclass(frozen=True, eq=False)
class Cues:
    stems: frozenset[str]
    vectors: Floats

    @classmethod
    @lru_cache(maxsize=1024)
    def of(cls, wording: str) -> "Cues":
        tokens = [".", *(word for word in words_of(wording.replace("_", " ")) if word not in _EMPTY_WORDS)]
        words = Words.of(tokens)
        kept = np.flatnonzero(words.kinds == CONTENT)
        return cls(frozenset(stem(tokens[at]) for at in kept), unit_length(words.vectors[kept]))

    def strengths(self, scope: Scope) -> Floats:
        """For each of the scope's `tokens`: 1 if it has a cue's stem, and up to 0.8 for a word of like meaning."""
        similarity = (scope.vectors @ self.vectors.T).max(axis=1, initial=0)
        strengths = 0.8 * np.clip((similarity - _UNRELATED) / (_SYNONYMOUS - _UNRELATED), 0, 1)
        for cue in self.stems:
            strengths[scope.positions_of.get(cue, [])] = 1
        return strengths


def name_cues(field: Field) -> Cues:
    return Cues.of(_TOLLS.get(field.name) or f"{field.name} {field.label} {field.unit}")


def description_cues(field: Field) -> Cues:
    return Cues.of(field.description)


def role_fits(scope: Scope, field: Field, firsts: Ints, lasts: Ints) -> dict[str, tuple[Floats, float]]:
    """Features, with their prior weights, of how mentions stand to the words that describe a field.

    "The firm that buys" is the subject of "bought" or follows "bought by", and "the firm that is bought" the reverse.
    """
    before, after = scope.window(firsts, lasts)
    active, passive = (cues.strengths(scope) for cues in _verb_cues(field.description))
    is_passive, named = _passives(scope), name_cues(field).strengths(scope)
    nouns = np.maximum(named, 0.8 * description_cues(field).strengths(scope) * (active + passive == 0))
    nouns *= (active + passive == 0) | (named == 1)

    def as_agent(verbs: Floats) -> Floats:
        return np.maximum(nearest(scope, verbs * ~is_passive, after, 0.9), nearest(scope, verbs * is_passive, before))

    def as_patient(verbs: Floats) -> Floats:
        return np.maximum(
            nearest(scope, verbs * is_passive, after, 0.9), nearest(scope, verbs * ~is_passive, before, 0.9)
        )

    beside = np.maximum(nearest(scope, nouns, before, 0.7), 0.9 * nearest(scope, nouns, after, 0.7))
    return {
        "in_role": (np.maximum.reduce([as_agent(active), as_patient(passive), beside]), 7),
        "in_other_role": (np.maximum(as_patient(active * (passive == 0)), as_agent(passive * (active == 0))), -3),
        "agent": (as_agent(np.maximum(active, passive)), 0),
        "patient": (as_patient(np.maximum(active, passive)), 0),
        "noun_before": (nearest(scope, nouns, before), 0),
        "noun_after": (nearest(scope, nouns, after), 0),
        "cue_in_sentence": (by_sentence(scope, np.maximum.reduce([nouns, active, passive]), firsts), 0.5),
    }


@lru_cache(maxsize=1024)
def _verb_cues(description: str) -> tuple[Cues, Cues]:
    """The active and the passive verbs of a description's relative clauses."""
    verbs: tuple[list[str], list[str]] = [], []
    for be, several in _CLAUSE.findall(description.lower()):
        verbs[bool(be)].append(several)
    return Cues.of(" ".join(verbs[0])), Cues.of(" ".join(verbs[1]))


@lru_cache(maxsize=1)
def _passives(scope: Scope) -> Ints:
    text = scope.text
    return np.array(
        [
            not text.words[at].endswith("ing") and (text.word(at + 1) == "by" or not _BE.isdisjoint(text.before(at, 2)))
            for at in scope.tokens.tolist()
        ]
    )


def at_tokens(scope: Scope, strengths: Floats, tokens: Ints) -> Floats:
    """The strengths at some tokens of the scope, and 0 at -1."""
    return np.append(strengths, 0)[np.where(tokens >= 0, tokens - scope.tokens[0], -1)]


def nearest(scope: Scope, strengths: Floats, window: Ints, decay: float = 0.8) -> Floats:
    """For each row of a window, its strongest cue, discounted for each token between."""
    return (at_tokens(scope, strengths, window) * decay ** np.arange(REACH)).max(axis=1)


def by_sentence(scope: Scope, strengths: Floats, tokens: Ints) -> Floats:
    """The strongest cue in the sentence of each token."""
    strongest = np.zeros(len(scope.text.sentences))
    np.maximum.at(strongest, scope.doc.sentence_of[scope.tokens], strengths)
    return strongest[scope.doc.sentence_of[tokens]]
