"""Telling a copy of a report, such as a wire story on another site, from a similar report of something else."""

import zlib
from typing import NamedTuple

from chainapp.nlp.numbers import NUMBER_WORDS
from chainapp.nlp.periods import MONTHS, WEEKDAYS
from chainapp.nlp.tokens import Text, word_set

ANCHORS = 8
MAX_CHANGED = 0.3  # of the longer text's words
_TELLING = (
    word_set("no not never nobody none without pas aucun aucune sans ningun ninguna nadie sin")
    | word_set("yesterday today tonight tomorrow hier demain ayer hoy anoche")
    | NUMBER_WORDS | MONTHS.keys() | WEEKDAYS.keys()
) - word_set("a an un une una")  # fmt: skip


class Changes(NamedTuple):
    """The alignment of two near copies, by token index."""

    kept: dict[int, int]  # from the earlier text to the later
    added: set[int]  # in the later text


def anchors(text: str) -> list[int]:
    """A bottom-k MinHash sketch of the text's word trigrams. A near copy almost surely shares some of it."""
    words = text.lower().encode().split()
    return sorted(set(map(zlib.crc32, map(b" ".join, zip(words, words[1:], words[2:], strict=False)))))[:ANCHORS]


def changes(earlier: Text, later: Text) -> Changes | None:
    """Diff two texts. Returns None if much has changed, or any figure, day or negation."""
    from rapidfuzz.distance import Indel

    kept = {
        block.a + offset: block.b + offset
        for block in Indel.opcodes(earlier.words, later.words).as_matching_blocks()
        for offset in range(block.size)
    }
    added = set(range(len(later.words))) - set(kept.values())
    differing = [word for index, word in enumerate(earlier.words) if index not in kept]
    differing += [later.words[index] for index in added]
    if len(kept) < (1 - MAX_CHANGED) * max(len(earlier.words), len(later.words)):
        return None
    return None if any(word in _TELLING or word[0].isdigit() for word in differing) else Changes(kept, added)
