"""Pretrained word vectors and frequency ranks for English, French and Spanish.

Stored models depend on these vectors, so other vectors need another file and a new model format.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PATH = Path(__file__).parents[1] / "data" / "lexicon.npz"
SCALE = 40  # of the vectors, which are stored as bytes


@dataclass(frozen=True)
class Lexicon:
    row_of: dict[str, int]  # commonest first. Row 0 stands for every unknown word
    vectors: NDArray[np.integer]
    clusters: NDArray[np.integer]  # a broad and a narrow one for each word


@cache
def lexicon() -> Lexicon:
    with np.load(PATH) as stored:
        words = stored["words"].tobytes().decode().split("\n")
        return Lexicon(dict(zip(words, range(len(words)), strict=True)), stored["vectors"], stored["clusters"])
