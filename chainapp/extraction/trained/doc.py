"""A document as the models read it."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from chainapp.events import Span
from chainapp.events.comparison import ENGLISH_ARTICLES, spelling_key
from chainapp.extraction.rules.triggers import Hit
from chainapp.extraction.trained.features import Floats, Ints, feature_hash
from chainapp.extraction.trained.rules import Rules
from chainapp.extraction.trained.word_features import Words
from chainapp.nlp.tokens import Text, analyse


@dataclass(frozen=True)
class DocContext:
    """What is known of a document besides its words."""

    rules: Rules  # and through it, all that the desk knows
    published: datetime.date | None
    language: str


@dataclass(frozen=True, eq=False)
class Doc:
    """A tokenised document. The title's tokens follow those of the text, and no span may point to them."""

    text: Text
    length: int  # of the text without the title
    context: DocContext
    embeddings: Floats | None = None  # a transformer's vector for each token, for the neural reader

    @classmethod
    def of(cls, text: str, title: str, context: DocContext) -> Self:
        is_repeated = not title or spelling_key(title) in spelling_key(text[: 3 * len(title)])
        return cls(analyse(text if is_repeated else f"{text}\n\n{title}"), len(text), context)

    @cached_property
    def hits(self) -> list[Hit]:
        """The gazetteers' triggers."""
        return self.context.rules.hits(self.text, self.context.language)

    @cached_property
    def actors(self) -> set[str]:
        """The register's names for the actors that the text mentions."""
        return {name for _, name in self.context.rules.register.find(self.text) if name}

    @cached_property
    def triggers(self) -> Ints:
        """For each token, a code for the senses of the trigger that starts there, or 0."""
        codes = np.zeros(len(self.text.words), np.uint32)
        for hit in self.hits:
            codes[hit.tokens.start] ^= feature_hash(f"{hit.type} {hit.is_weak}")
        return codes

    @cached_property
    def words(self) -> Words:
        return Words.of(self.text.words)

    @cached_property
    def bounds(self) -> Ints:
        """Where each sentence starts, and where the last one ends."""
        return np.array([*(sentence.start for sentence in self.text.sentences), len(self.text.words)])

    @property
    def every_sentence(self) -> Ints:
        return np.arange(len(self.text.sentences))

    @cached_property
    def sentence_of(self) -> Ints:
        return np.repeat(np.arange(len(self.text.sentences)), np.diff(self.bounds))

    @cached_property
    def sentence_vectors(self) -> Floats:
        """A vector for each sentence: the rarity-weighted sum of its word vectors, at unit length."""
        return unit_length(np.add.reduceat(self.words.vectors * self.words.rarity[:, None], self.bounds[:-1]))

    @cached_property
    def sentence_embeddings(self) -> Floats:
        """Mean pooling of `embeddings` over each sentence, with no columns if there are none."""
        if self.embeddings is None:
            return np.zeros((len(self.text.sentences), 0), np.float32)
        sums = np.add.reduceat(self.embeddings.astype(np.float32), self.bounds[:-1])
        return sums / np.diff(self.bounds).astype(np.float32)[:, None] * 1.5

    def sentence_at(self, span: Span) -> int:
        return self.text.sentence_of[self.text.token_at(span.start)]

    @cached_property
    def tokens_of(self) -> dict[str, list[int]]:
        """An inverted index from each word to its token positions."""
        tokens = defaultdict(list)
        for token, word in enumerate(self.text.words):
            tokens[word].append(token)
        return tokens

    def key(self, first: int, last: int) -> str:
        """The `name_key` of some tokens."""
        return " ".join(
            word for word in self.text.words[first : last + 1] if word[0].isalnum() and word not in ENGLISH_ARTICLES
        )

    def in_body(self, tokens: range) -> bool:
        return self.text.starts[tokens.start] < self.length

    def citable(self, span: Span | None) -> Span | None:
        return span if span and span.end <= self.length else None

    def sentences_in(self, passages: Sequence[Span]) -> Ints:
        """The indices of the sentences that the passages touch, and of the title's."""
        inside = np.asarray(self.text.starts)[self.bounds[:-1]] >= self.length
        for passage in filter(lambda passage: passage.text, passages):
            tokens = self.text.tokens_in(passage)
            inside[self.sentence_of[tokens.start] : self.sentence_of[tokens.stop - 1] + 1] = True
        return np.flatnonzero(inside)


def unit_length(vectors: Floats) -> Floats:
    return vectors / np.sqrt((vectors**2).sum(axis=-1, keepdims=True) + 1e-6)
