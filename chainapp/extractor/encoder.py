"""A pretrained transformer that gives each token a meaning in its context."""

import os
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from chainapp.environment import option
from chainapp.extractor.page import Page
from chainapp.extractor.rows import Floats, Ints
from chainapp.home import cache_folder

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # stored models depend on these very weights
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
WIDTH = 384
_WINDOW = 128  # word pieces
_UNKNOWN, _OPEN, _CLOSE = 100, 101, 102


def folder() -> Path:
    return Path(option("NEURAL_MODEL", "") or cache_folder() / "all-MiniLM-L6-v2")


def is_downloaded() -> bool:
    return all((folder() / name).is_file() for name in FILES)


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(folder / FILES[0]))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._pieces = lru_cache(maxsize=50_000)(self._split)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a worker has one core
        self._session = onnxruntime.InferenceSession(folder / FILES[1], options, ["CPUExecutionProvider"])

    def encode(self, page: Page, sentences: Ints) -> Floats:
        """Tokens × WIDTH: the mean of each token's word pieces, or zeros outside the sentences."""
        vectors = np.zeros((len(page.text.words), WIDTH), np.float16)
        for sentence in sentences:
            tokens = page.text.sentences[sentence]
            words = [self._pieces(page.text.words[token]) for token in tokens]
            pieces, counts = list(chain.from_iterable(words)), np.array([len(word) for word in words])
            states = np.vstack([self._states(pieces[at : at + _WINDOW]) for at in range(0, len(pieces), _WINDOW)])
            vectors[tokens] = np.add.reduceat(states, np.cumsum(counts) - counts) / counts[:, None]
        return vectors

    def _split(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word, add_special_tokens=False).ids) or [_UNKNOWN]

    def _states(self, pieces: list[int]) -> Floats:
        ids = np.array([[_OPEN, *pieces, _CLOSE]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0][0, 1:-1]


def encoder() -> Encoder:
    return _loaded(folder(), os.getpid())


@cache
def _loaded(folder: Path, process: int) -> Encoder:
    """One for each process, since a session must not cross a fork."""
    return Encoder(folder)
