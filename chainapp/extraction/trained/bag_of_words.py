"""Bag-of-words features for classifying documents and sentences."""

from functools import lru_cache

import numpy as np

from chainapp.extraction.trained.doc import Doc, unit_length
from chainapp.extraction.trained.features import FeatureMatrix, Floats, Ints, keys_of, paired

_VECTOR_SCALE = 4
_TRIGGER_WEIGHT = np.float32(2)


def document_features(doc: Doc) -> FeatureMatrix:
    keys, values = _terms(doc)
    # A report leads with what it is about.
    values = values * (1 + 0.5 * np.exp(-np.arange(len(values), dtype=np.float32) / 80))[:, None]
    distinct, first, counts = np.unique(keys, return_index=True, return_counts=True)
    weights = values.ravel()[first] * (1 + np.log(counts, dtype=np.float32))
    sentence_vectors = doc.sentence_vectors
    dense = np.concatenate([unit_length(sentence_vectors.sum(axis=0)), sentence_vectors[0]]) * _VECTOR_SCALE
    dense = np.append(dense, doc.sentence_embeddings[:3].mean(axis=0))
    return FeatureMatrix(distinct, unit_length(weights) * 8, np.array([0, len(distinct)]), dense[None])


@lru_cache(maxsize=1)
def sentence_features(doc: Doc) -> FeatureMatrix:
    keys, values = _terms(doc)
    sizes = np.add.reduceat((values**2).sum(axis=1), doc.bounds[:-1])
    values = values * (4 / np.sqrt(sizes + 4))[doc.sentence_of, None]
    sentence_vectors = doc.sentence_vectors * _VECTOR_SCALE
    position = np.arange(len(sentence_vectors), dtype=np.float32)
    around = (
        np.vstack([sentence_vectors[:1] * 0, sentence_vectors[:-1]]),
        np.broadcast_to(sentence_vectors.mean(axis=0), sentence_vectors.shape),
    )
    dense = np.column_stack(
        [sentence_vectors, *around, position == 0, np.log1p(position) / 2, np.log(sizes) / 2, doc.sentence_embeddings]
    )
    return FeatureMatrix(keys.ravel(), values.ravel(), doc.bounds * keys.shape[1], dense)


@lru_cache(maxsize=1)
def _terms(doc: Doc) -> tuple[Ints, Floats]:
    """For each token: its word, stem and cluster, the pair that it makes with the next word, and its triggers."""
    words = doc.words
    following = np.append(words.codes[1:], np.uint32(0))
    triggers = doc.triggers
    codes = np.column_stack([words.codes, words.stems, words.narrow, paired(words.codes, following), triggers])
    pair_rarity = (words.rarity + np.append(words.rarity[1:], np.float32(0))) / 2
    values = np.column_stack(
        [words.rarity, words.rarity, words.rarity, pair_rarity * 0.7, (triggers > 0) * _TRIGGER_WEIGHT]
    )
    return keys_of(paired(codes, np.arange(codes.shape[1]))), values
