"""Documents and sentences as bags of words, from which to tell what they are about."""

from functools import lru_cache

import numpy as np

from chainapp.extraction.trained.doc import Doc, unit_length
from chainapp.extraction.trained.features import FeatureMatrix, Floats, Ints, keys_of, paired

_GIST_SCALE = 4
_TRIGGER_WEIGHT = np.float32(2)


def document_row(page: Doc) -> FeatureMatrix:
    keys, values = _terms(page)
    # A report leads with what it is about.
    values = values * (1 + 0.5 * np.exp(-np.arange(len(values), dtype=np.float32) / 80))[:, None]
    distinct, first, counts = np.unique(keys, return_index=True, return_counts=True)
    weights = values.ravel()[first] * (1 + np.log(counts, dtype=np.float32))
    gists = page.gists
    dense = np.concatenate([unit_length(gists.sum(axis=0)), gists[0]]) * _GIST_SCALE
    dense = np.append(dense, page.sentence_contexts[:3].mean(axis=0))
    return FeatureMatrix(distinct, unit_length(weights) * 8, np.array([0, len(distinct)]), dense[None])


@lru_cache(maxsize=1)
def sentence_rows(page: Doc) -> FeatureMatrix:
    keys, values = _terms(page)
    sizes = np.add.reduceat((values**2).sum(axis=1), page.bounds[:-1])
    values = values * (4 / np.sqrt(sizes + 4))[page.sentence_of, None]
    gists = page.gists * _GIST_SCALE
    position = np.arange(len(gists), dtype=np.float32)
    around = np.vstack([gists[:1] * 0, gists[:-1]]), np.broadcast_to(gists.mean(axis=0), gists.shape)
    dense = np.column_stack(
        [gists, *around, position == 0, np.log1p(position) / 2, np.log(sizes) / 2, page.sentence_contexts]
    )
    return FeatureMatrix(keys.ravel(), values.ravel(), page.bounds * keys.shape[1], dense)


@lru_cache(maxsize=1)
def _terms(page: Doc) -> tuple[Ints, Floats]:
    """For each token: its word, stem and cluster, the pair that it makes with the next word, and its triggers."""
    words = page.words
    following = np.append(words.codes[1:], np.uint32(0))
    triggers = page.triggers
    codes = np.column_stack([words.codes, words.stems, words.narrow, paired(words.codes, following), triggers])
    pair_rarity = (words.rarity + np.append(words.rarity[1:], np.float32(0))) / 2
    values = np.column_stack(
        [words.rarity, words.rarity, words.rarity, pair_rarity * 0.7, (triggers > 0) * _TRIGGER_WEIGHT]
    )
    return keys_of(paired(codes, np.arange(codes.shape[1]))), values
