"""Words without their English endings."""

from dataclasses import replace
from functools import lru_cache

import Stemmer

from chainapp.nlp.tokens import Text, words_of


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A word's stem by the Porter stemmer, which the search uses too."""
    return Stemmer.Stemmer("porter", 0).stemWord(word) or word  # a stemmer cannot be shared between threads


def stems_of(phrase: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words_of(phrase))


def stemmed(text: Text) -> Text:
    return replace(text, words=[stem(word) for word in text.words])
