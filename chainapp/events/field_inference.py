"""Guessing a field's kind from the values that labels give it."""

import re
from collections.abc import Sequence

from chainapp.events.comparison import LONGEST_NAME, items_of
from chainapp.events.event import FieldValue
from chainapp.events.field import Field

_MOST_CHOICES = 60
_FEW = 10  # values, below which the lack of a repeat says nothing
_BOOKKEEPING = re.compile(r"\.|(^|[_ ])(id|url|notes?|comments?|timestamp)$", re.IGNORECASE)


def inferred_field(name: str, examples: Sequence[tuple[FieldValue, str]]) -> Field:
    """The field that can hold all of these values, each given with its document's text."""
    items = [(item, text) for value, text in examples for item in items_of(value)]
    is_list = any(isinstance(value, tuple) for value, _ in examples)
    words = [str(item) for item, _ in items]
    distinct = {word.casefold(): word for word in reversed(words)}
    is_quoted = sum(word.casefold() in text.casefold() for word, (_, text) in zip(words, items, strict=True))
    if _BOOKKEEPING.search(name) or max(map(len, words)) > LONGEST_NAME:
        return Field(name, "names" if is_list else "text")
    if all(isinstance(item, bool) for item, _ in items):
        return Field(name, "flag")
    if not is_list and all(_is_number(word) for word in words):
        return Field(name, "number")
    is_closed = len(distinct) <= min(len(words) / 2, _MOST_CHOICES)
    if is_quoted >= 0.7 * len(words) and (is_list or not is_closed):
        return Field(name, "names" if is_list else "actor")
    if is_list or is_closed or len(words) < _FEW:
        return Field(name, "choice", many=is_list, choices=tuple(sorted(distinct.values())))
    return Field(name, "actor" if len(distinct) < 0.9 * len(words) else "text")


def _is_number(word: str) -> bool:
    try:
        Field("number", "number").checked(word)
    except ValueError:
        return False
    return not re.match(r"0\d", word)  # a code, whose zeros would be lost
