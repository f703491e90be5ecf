"""A frozen pretrained transformer that gives each token a contextual embedding."""

import os
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import Floats, Ints
from chainapp.extraction.trained.neural.pretrained import FROZEN
from chainapp.extraction.trained.neural.runtime import CLOSE, OPEN, WordPieces, session

WIDTH = 384
_WINDOW = 128  # word pieces


class Encoder:
    def __init__(self, tokenizer: Path, graph: Path) -> None:
        self._pieces, self._session = WordPieces(tokenizer.read_text("utf-8")), session(graph)

    def encode(self, doc: Doc, sentences: Ints) -> Floats:
        """Tokens × WIDTH: the mean of each token's word pieces, or zeros outside the sentences."""
        vectors = np.zeros((len(doc.text.words), WIDTH), np.float16)
        for sentence in sentences:
            tokens = doc.text.sentences[sentence]
            words = [self._pieces.of(doc.text.words[token]) for token in tokens]
            pieces, counts = list(chain.from_iterable(words)), np.array([len(word) for word in words])
            states = np.vstack([self._states(pieces[at : at + _WINDOW]) for at in range(0, len(pieces), _WINDOW)])
            vectors[tokens] = np.add.reduceat(states, np.cumsum(counts) - counts) / counts[:, None]
        return vectors

    def _states(self, pieces: list[int]) -> Floats:
        ids = np.array([[OPEN, *pieces, CLOSE]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0][0, 1:-1]


def encoder() -> Encoder:
    return _loaded(FROZEN.tokenizer, FROZEN.weights, os.getpid())


@cache
def _loaded(tokenizer: Path, graph: Path, process: int) -> Encoder:
    """An encoder for each process, since an ONNX session must not cross a fork."""
    return Encoder(tokenizer, graph)
