"""Texts as vectors, for telling how alike they are. Names and numbers count for nothing.

The shipped background and stored precedents depend on these features, so a change needs both to be built again.
"""

import io
from functools import cache
from pathlib import Path

import numpy as np

from chainapp.core.loading import loading
from chainapp.extraction.trained.doc import unit_length
from chainapp.extraction.trained.features import KEY_BITS, FeatureMatrix, Floats, Ints, keys_of, paired
from chainapp.extraction.trained.word_features import CONTENT, Words

BACKGROUND = Path(__file__).parents[2] / "data" / "background.npz"
KEYS = 1 << 16
MOST_TOKENS = 500  # of a text, from its start
_ANY_NAME, _START = 7, 1
# What each part adds to a vector's squared length.
_TOPIC, _STYLE, _MEANING = 0.45, 0.5, 0.15
_MEANING_IN_A_TOPIC = 0.3


def document_vector(tokens: list[str]) -> FeatureMatrix:
    """What a text is about and how it is written: its terms, its n-grams of word forms, and its mean word vector."""
    words = _words(tokens)
    forms = np.where(words.kinds == CONTENT, np.where(words.is_name, _ANY_NAME, words.inflections), words.codes)
    forms = np.append(np.uint32(_START), forms)
    bigrams = paired(forms[:-1], forms[1:])
    ngrams = _short_keys(np.append(bigrams, paired(bigrams[:-1], forms[2:])))
    terms, meaning = terms_of(words)
    keys, values = [], []
    for features, share in ((terms, _TOPIC), (ngrams, _STYLE)):
        distinct, counts = np.unique(features, return_counts=True)
        keys.append(distinct)
        values.append(unit_length(1 + np.log(counts, dtype=np.float32)) * share**0.5)
    return _row(np.concatenate(keys), np.concatenate(values), meaning * _MEANING**0.5)


def topic_vector(tokens: list[str]) -> FeatureMatrix:
    """What a text is about: its terms by inverse document frequency, and its mean word vector, centred."""
    terms, meaning = terms_of(_words(tokens))
    idf, centre = _statistics()
    keys = np.unique(terms)
    if not len(keys):  # a row needs a key, and this one is like no other
        return _row(np.zeros(1, np.uint16), np.zeros(1, np.float32), meaning)
    values = unit_length(idf[keys]) * (1 - _MEANING_IN_A_TOPIC) ** 0.5
    return _row(keys, values, unit_length(meaning - centre) * _MEANING_IN_A_TOPIC**0.5)


def terms_of(words: Words) -> tuple[Ints, Floats]:
    """The keys of the stems and word clusters of the common nouns, verbs and adjectives, and their mean vector."""
    kept = (words.kinds == CONTENT) & (words.is_name == 0)
    keys = _short_keys(np.append(words.stems[kept], paired(words.narrow[kept], 3)))
    return keys, unit_length(words.rarity[kept] @ words.vectors[kept])


def to_bytes(vector: FeatureMatrix) -> bytes:
    """One row: the number of keys, the keys, their values and the dense features, two bytes each."""
    keys = np.append(len(vector.keys), vector.keys).astype("<u2")
    return keys.tobytes() + np.append(vector.values, vector.dense).astype("<f2").tobytes()


def from_bytes(content: bytes) -> FeatureMatrix:
    count = int.from_bytes(content[:2], "little")
    numbers = np.frombuffer(content, "<f2", offset=2 + 2 * count).astype(np.float32)
    return _row(np.frombuffer(content, "<u2", count, offset=2), numbers[:count], numbers[count:])


def pack_background(documents: FeatureMatrix, weights: Ints, idf: Floats, centre: Floats) -> bytes:
    """The file that `background` reads. Values are stored as bytes, in steps of 1/255."""
    np.savez_compressed(
        stream := io.BytesIO(),
        keys=documents.keys,
        values=np.round(documents.values * 255).astype(np.uint8),
        bounds=documents.bounds,
        dense=np.round(documents.dense * 255).astype(np.int8),
        weights=weights.astype(np.uint8),
        idf=idf.astype(np.float16),
        centre=centre,
    )
    return stream.getvalue()


def background() -> tuple[FeatureMatrix, Floats]:
    """The vectors and weights of news of every subject, which stands for all that a desk has not reviewed."""
    with np.load(BACKGROUND) as stored:
        step = np.float32(1 / 255)
        vectors = FeatureMatrix(stored["keys"], stored["values"] * step, stored["bounds"], stored["dense"] * step)
        return vectors, stored["weights"].astype(np.float32)


@cache
@loading()
def _statistics() -> tuple[Floats, Floats]:
    """The inverse document frequency of each key in the background, and the background's mean word vector."""
    with np.load(BACKGROUND) as stored:
        return stored["idf"].astype(np.float32), stored["centre"]


def _words(tokens: list[str]) -> Words:
    """The first tokens, after a full stop, so that there is always one."""
    return Words.of([".", *tokens[:MOST_TOKENS]])


def _short_keys(hashes: Ints) -> Ints:
    return (keys_of(hashes) >> (KEY_BITS - 16)).astype(np.uint16)


def _row(keys: Ints, values: Floats, dense: Floats) -> FeatureMatrix:
    return FeatureMatrix(keys, values.astype(np.float32), np.array([0, len(keys)]), dense[None].astype(np.float32))
