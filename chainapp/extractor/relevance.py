"""Whether a document, and each of its sentences, tells of any event at all."""

from math import log1p

import numpy as np

from chainapp.extractor.network import Network
from chainapp.extractor.page import Page
from chainapp.extractor.rows import Floats, Rows, chance, log_odds_scale
from chainapp.extractor.topics import document_row, sentence_rows


def telling_chances(sentence: Network, page: Page) -> Floats:
    return chance(sentence(sentence_rows(page))[:, 0])


def verdict_row(document: Network, sentence: Network, page: Page) -> Rows:
    """To ask whether it reports an event, given what the whole text and its likeliest sentences suggest."""
    logits = sentence(sentence_rows(page))[:, 0]
    top = np.sort(np.append(logits, [-9, -9]))[-3:]
    scores = np.array([document(document_row(page)).item(), logits[0], *top])
    counts = chance(logits).sum(), len(logits), len(page.hits), sum(not hit.is_weak for hit in page.hits)
    return Rows.of_features([(["document"], [*log_odds_scale(scores), *map(log1p, counts)])])
