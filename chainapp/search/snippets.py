"""The passage of a document that shows why a search found it."""

import re
from functools import lru_cache
from typing import NamedTuple

from chainapp.core.folding import fold
from chainapp.search.query import parse

SEARCHED_CHARACTERS = 20_000
_BEFORE, _AFTER = 60, 110
_ENDING = re.compile(r"(?<=\w{3})(ing|e?d|e?s|ings)$")


class Snippet(NamedTuple):
    before: str
    match: str
    after: str


def snippet(text: str, typed: str) -> Snippet:
    """The passage around the first of the query's terms in the text, or else the text's opening."""
    match = pattern.search(fold(text)) if (pattern := _pattern(typed)) else None
    start, end = match.span() if match else (0, 0)
    before = text[:start] if start <= _BEFORE else "…" + text[start - _BEFORE : start].split(" ", 1)[-1]
    after = text[end:] if len(text) - end <= _AFTER else text[end : end + _AFTER].rsplit(" ", 1)[0] + "…"
    return Snippet(before, text[start:end], after)


@lru_cache(maxsize=16)
def _pattern(typed: str) -> re.Pattern[str] | None:
    """A regex for the query's terms. Dropping the commonest endings comes close enough to the database's stemming."""
    terms = [term for group in parse(typed).wanted for term in group]
    stems = [_ENDING.sub("", fold(term.words)) if term.stemmed else fold(term.words) for term in terms]
    either = "|".join(r"\W+".join(map(re.escape, stem.split())) for stem in stems)
    return re.compile(rf"\b(?:{either})\w*") if either else None
