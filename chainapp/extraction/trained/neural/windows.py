"""Packing a document's sentences into input windows for a fine-tuned transformer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import Ints
from chainapp.extraction.trained.neural.runtime import CLOSE, OPEN, WordPieces
from chainapp.extraction.trained.phrases import CandidateSpans

_WINDOW = 96  # word pieces, unless one sentence has more
_LONGEST = 256  # a sentence with more is a list or a table, and is passed over
_PADDING = 0


@dataclass(frozen=True)
class Window:
    """Sentences that are read together. A stretch is a row with the positions of its first and last piece."""

    pieces: Ints
    sentences: Ints  # their numbers in the document
    phrases: Ints  # their numbers among those that were asked about
    sentence_stretches: Ints
    phrase_stretches: Ints


def windows(doc: Doc, sentences: Ints, phrases: CandidateSpans, splitter: WordPieces) -> Iterator[Window]:
    """Pack the sentences into windows. The phrases have to be in the order of the text."""
    words = [splitter.of(word) for word in doc.text.words]
    offsets = np.cumsum([0, *map(len, words)])
    sizes, owners = np.diff(offsets[doc.bounds]), doc.sentence_of[phrases.firsts]
    for group in _groups(sentences[sizes[sentences] <= _LONGEST], sizes):
        starts = 1 + np.cumsum(sizes[group]) - sizes[group]
        inside = [np.arange(*np.searchsorted(owners, [sentence, sentence + 1])) for sentence in group]
        shifts = np.repeat(starts - offsets[doc.bounds[group]], [len(its) for its in inside])
        its = np.concatenate(inside)
        tokens = chain.from_iterable(doc.text.sentences[sentence] for sentence in group)
        yield Window(
            np.array([OPEN, *chain.from_iterable(words[token] for token in tokens), CLOSE]),
            group,
            its,
            np.column_stack([starts, starts + sizes[group] - 1]),
            np.column_stack([offsets[phrases.firsts[its]], offsets[phrases.lasts[its] + 1] - 1]) + shifts[:, None],
        )


def _groups(sentences: Ints, sizes: Ints) -> Iterator[Ints]:
    first, filled = 0, 0
    for at, size in enumerate(sizes[sentences]):
        if filled and filled + size > _WINDOW:
            yield sentences[first:at]
            first, filled = at, 0
        filled += size
    if filled:
        yield sentences[first:]


class Batch(NamedTuple):
    """The transformer's inputs. Positions count along the rows of `pieces`, one row after another."""

    pieces: Ints
    sentences: Ints
    phrases: Ints

    @classmethod
    def of(cls, group: Sequence[Window], step: int = 1) -> Self:
        """Stack the windows, padded to a multiple of `step`."""
        width = -(-max(len(window.pieces) for window in group) // step) * step
        pieces = np.full((len(group), width), _PADDING, np.int64)
        for row, window in zip(pieces, group, strict=True):
            row[: len(window.pieces)] = window.pieces
        return cls(
            pieces,
            np.vstack([window.sentence_stretches + row * width for row, window in enumerate(group)]),
            np.vstack([window.phrase_stretches + row * width for row, window in enumerate(group)]),
        )
