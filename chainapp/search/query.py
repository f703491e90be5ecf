"""What a typed search means. Any text is a valid query, and none of it reaches the database as syntax."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from chainapp.core.folding import unicode_words

_TERM = re.compile(r'(?P<minus>-?)(?:["“«„](?P<phrase>[^"“”«»]*)["”“»]?|(?P<word>\S+))')


class SearchTerm(NamedTuple):
    """A word, or words that stand together. It holds only letters, their marks, digits and single spaces."""

    words: str
    prefix: bool = False
    stemmed: bool = True  # whether English endings are dropped, from it and from the text


@dataclass(frozen=True)
class Query:
    """A document matches if it has a term of every `wanted` group, and no `unwanted` term."""

    wanted: tuple[tuple[SearchTerm, ...], ...]
    unwanted: tuple[SearchTerm, ...] = ()


def loose_terms(text: str) -> list[SearchTerm]:
    """Each word of a sentence by itself, with no operator but the * that ends the start of a stem."""
    terms = []
    for chunk in text.lower().split():
        words = [word for word in unicode_words(chunk) if any(map(str.isalnum, word))]
        terms += [SearchTerm(word, prefix=chunk.endswith(f"{word}*")) for word in words]
    return terms


def parse(typed: str) -> Query:
    """Parse a search: words, "a phrase", this OR that, -without and kidnap*."""
    wanted: list[list[SearchTerm]] = []
    unwanted = []
    either = False
    for match in _TERM.finditer(typed):
        raw = match["phrase"] or match["word"] or ""
        term = SearchTerm(" ".join(unicode_words(raw)), prefix=raw.endswith("*"), stemmed=not raw.endswith("*"))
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
