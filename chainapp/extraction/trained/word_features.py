"""Features of each token: its hashed forms, word class, rarity and word vector."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from chainapp.extraction.trained.features import Floats, Ints, feature_hash
from chainapp.nlp.tokens import word_set
from chainapp.nlp.word_vectors import SCALE, lexicon

# Words that join the parts of a name, and words that no name holds.
_JOINERS = word_set("of the and for - ' . / de du des d l del y")
_GRAMMAR = word_set("""
    a an in on at to by with from as into during after before near against about over under between since until
    is are was were be been being has have had will would could should may can must do does did not also
    that which who whom whose when where while because but or if than this these those there it he she they we i you
    him them its his her their our said says
    le les un une dans sur au aux par pour avec sans sous vers chez contre pres lors apres avant selon et ou mais qui
    que qu dont ne n pas se ce cet cette ces sa ses leur leurs il ils elle elles est sont ont ete etait avait
    en con por para sin tras entre durante segun al una unos unas su sus es fue fueron ha han sido habia pero
""")
CONTENT, NUMBER, JOINER, GRAMMAR, MARK = range(5)
_ENDINGS = ("ed", "ing", "s", "ly")


@dataclass(frozen=True)
class Words:
    """Arrays with an entry for each token of a text."""

    codes: Ints
    stems: Ints
    endings: Ints
    inflections: Ints
    kinds: Ints
    broad: Ints
    narrow: Ints
    rarity: Floats  # from 0 for marks and the commonest words to 1
    vectors: Floats
    shapes: Floats
    is_name: Ints  # whether the word is unknown or usually has a capital

    @classmethod
    def of(cls, words: list[str]) -> Self:
        facts = np.frombuffer(b"".join(map(_facts, words)), np.uint32).reshape(len(words), -1)
        rows, codes, stems, endings, kinds, inflection, is_known = facts.T
        known = lexicon()
        rank = np.where(is_known, rows, len(known.vectors))
        rarity = (np.log1p(rank / 100) / np.log1p(len(known.vectors) / 100)).astype(np.float32)
        rarity = np.where(kinds == CONTENT, np.minimum(rarity * 1.5, 1), np.float32(0.1))
        vectors = known.vectors.take(rows, axis=0) * np.float32(1 / SCALE)
        shapes = np.column_stack(
            [kinds[:, None] == np.arange(1, 5), inflection[:, None] == np.arange(4), is_known == 0, rarity]
        )
        is_name = (kinds == CONTENT) & ((is_known == 0) | (vectors[:, -1] > 0.3))
        broad, narrow = known.clusters.take(rows, axis=0).T + (kinds << 16)
        return cls(codes, stems, endings, inflection, kinds, broad, narrow, rarity, vectors, shapes, is_name)


@lru_cache(maxsize=50_000)
def _facts(word: str) -> bytes:
    row_of = lexicon().row_of
    # An unknown word is often an inflection of a known one.
    row = next((row_of[stem] for stem in (word, *_shortened(word)) if stem in row_of), 0)
    inflection = next((number for number, ending in enumerate(_ENDINGS) if word.endswith(ending)), len(_ENDINGS))
    form = word if word.isalpha() or len(word) == 1 else "0" * len(word)
    facts = [
        row,
        feature_hash(form),
        feature_hash(form[:5]),
        feature_hash(form[-3:]),
        _kind(word),
        inflection,
        word in row_of,
    ]
    return np.array(facts, np.uint32).tobytes()


def _shortened(word: str) -> list[str]:
    return [word[:-cut] for cut in (1, 2, 3) if len(word) - cut >= 6]


def _kind(word: str) -> int:
    if word in _JOINERS:
        return JOINER
    if word in _GRAMMAR:
        return GRAMMAR
    return CONTENT if word.isalpha() else NUMBER if word[0].isdigit() else MARK
