"""What a typed search means. Any text is a valid query, and none of it reaches the database as syntax."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

_TERM = re.compile(r'(?P<minus>-?)(?:["“«„](?P<phrase>[^"“”«»]*)["”“»]?|(?P<word>\S+))')


class Term(NamedTuple):
    """A word, or words that stand together. It holds only letters, their marks, digits and single spaces."""

    words: str
    prefix: bool = False


@dataclass(frozen=True)
class Query:
    """A document matches if it has a term of every `wanted` group, and no `unwanted` term."""

    wanted: tuple[tuple[Term, ...], ...]
    unwanted: tuple[Term, ...] = ()


def words_of(text: str) -> list[str]:
    # Not \w, which would cut Hindi and Arabic words at their vowel signs.
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text).split()


def loose_terms(text: str) -> list[Term]:
    """Each word of a sentence by itself, with no operator but the * that ends a prefix."""
    terms = []
    for chunk in text.lower().split():
        words = [word for word in words_of(chunk) if any(map(str.isalnum, word))]
        terms += [Term(word, prefix=chunk.endswith(f"{word}*")) for word in words]
    return terms


def parse(typed: str) -> Query:
    """Understands words, "a phrase", this OR that, -without and kidnap*."""
    wanted: list[list[Term]] = []
    unwanted = []
    either = False
    for match in _TERM.finditer(typed):
        raw = match["phrase"] or match["word"] or ""
        term = Term(" ".join(words_of(raw)), prefix=raw.endswith("*"))
        if match[0] in ("OR", "AND") and wanted:
            either = match[0] == "OR"
        elif not any(map(str.isalnum, term.words)):
            continue
        elif match["minus"]:
            unwanted.append(term)
        elif either:
            wanted[-1].append(term)
            either = False
        else:
            wanted.append([term])
    return Query(tuple(map(tuple, wanted)), tuple(unwanted))
