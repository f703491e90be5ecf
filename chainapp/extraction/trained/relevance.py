"""Whether a document, and each of its sentences, tells of any event at all."""

from math import log1p

import numpy as np

from chainapp.extraction.trained.bag_of_words import document_features, sentence_features
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import FeatureMatrix, Floats, log_odds_scale, sigmoid
from chainapp.extraction.trained.network import Network


def sentence_relevance(sentence: Network, doc: Doc) -> Floats:
    return sigmoid(sentence(sentence_features(doc))[:, 0])


def relevance_features(document: Network, sentence: Network, doc: Doc) -> FeatureMatrix:
    """Stacked features for the relevance classifier: the logits of the whole text and of its likeliest sentences."""
    logits = sentence(sentence_features(doc))[:, 0]
    top = np.sort(np.append(logits, [-9, -9]))[-3:]
    scores = np.array([document(document_features(doc)).item(), logits[0], *top])
    counts = sigmoid(logits).sum(), len(logits), len(doc.hits), sum(not hit.is_weak for hit in doc.hits)
    return FeatureMatrix.of_features([(["document"], [*log_odds_scale(scores), *map(log1p, counts)])])
