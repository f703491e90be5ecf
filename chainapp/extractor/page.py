"""A document as the models read it."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from chainapp.chain.knowledge import Knowledge
from chainapp.events import Span
from chainapp.extractor.lexicon import Words
from chainapp.extractor.rows import Floats, Ints
from chainapp.text.tokens import Text, analyse, key_of


@dataclass(frozen=True)
class Setting:
    """What is known of a document besides its words."""

    knowledge: Knowledge
    published: datetime.date | None
    language: str | None


@dataclass(frozen=True, eq=False)
class Page:
    """Its tokens are those of the text and then those of the title, to which no span may point."""

    text: Text
    length: int  # of the text without the title

    @cached_property
    def words(self) -> Words:
        return Words.of(self.text.words)

    @cached_property
    def bounds(self) -> Ints:
        """Where each sentence starts, and where the last one ends."""
        return np.array([*(sentence.start for sentence in self.text.sentences), len(self.text.words)])

    @cached_property
    def sentence_of(self) -> Ints:
        return np.repeat(np.arange(len(self.text.sentences)), np.diff(self.bounds))

    @cached_property
    def gists(self) -> Floats:
        """The meaning of each sentence."""
        return unit_length(np.add.reduceat(self.words.meanings * self.words.rarity[:, None], self.bounds[:-1]))

    def sentence_at(self, span: Span) -> int:
        return self.text.sentence_of[self.text.token_at(span.start)]

    def in_body(self, tokens: range) -> bool:
        return self.text.starts[tokens.start] < self.length

    def citable(self, span: Span | None) -> Span | None:
        return span if span and span.end <= self.length else None

    def sentences_in(self, passages: Sequence[Span]) -> Ints:
        """Those that the passages touch, and the title."""
        inside = np.asarray(self.text.starts)[self.bounds[:-1]] >= self.length
        for passage in filter(lambda passage: passage.text, passages):
            tokens = self.text.tokens_in(passage)
            inside[self.sentence_of[tokens.start] : self.sentence_of[tokens.stop - 1] + 1] = True
        return np.flatnonzero(inside)


@lru_cache(maxsize=2)
def page_of(text: str, title: str) -> Page:
    """Cached, because the gate, the filter and the extractor ask in turn."""
    is_repeated = not title or key_of(title) in key_of(text[: 3 * len(title)])
    return Page(analyse(text if is_repeated else f"{text}\n\n{title}"), len(text))


def unit_length(vectors: Floats) -> Floats:
    return vectors / np.sqrt((vectors**2).sum(axis=-1, keepdims=True) + 1e-6)
