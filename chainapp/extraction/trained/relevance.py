"""Whether a document, and each of its sentences, tells of any event at all."""

from math import log1p

import numpy as np

from chainapp.extraction.trained.bag_of_words import document_row, sentence_rows
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import FeatureMatrix, Floats, log_odds_scale, sigmoid
from chainapp.extraction.trained.network import Network


def telling_chances(sentence: Network, page: Doc) -> Floats:
    return sigmoid(sentence(sentence_rows(page))[:, 0])


def verdict_row(document: Network, sentence: Network, page: Doc) -> FeatureMatrix:
    """To ask whether it reports an event, given what the whole text and its likeliest sentences suggest."""
    logits = sentence(sentence_rows(page))[:, 0]
    top = np.sort(np.append(logits, [-9, -9]))[-3:]
    scores = np.array([document(document_row(page)).item(), logits[0], *top])
    counts = sigmoid(logits).sum(), len(logits), len(page.hits), sum(not hit.is_weak for hit in page.hits)
    return FeatureMatrix.of_features([(["document"], [*log_odds_scale(scores), *map(log1p, counts)])])
