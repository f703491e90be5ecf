"""Running a transformer."""

from functools import lru_cache
from pathlib import Path
from typing import Any

OPEN, CLOSE, _UNKNOWN = 101, 102, 100  # in BERT's vocabulary


class WordPieces:
    def __init__(self, tokenizer_json: str) -> None:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_str(tokenizer_json)
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self.of = lru_cache(maxsize=50_000)(self._split)

    def _split(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word, add_special_tokens=False).ids) or [_UNKNOWN]


def session(graph: Path | bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a worker has one core
    slower_when_fused = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower_when_fused)
