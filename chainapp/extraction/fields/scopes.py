"""The part of a document that tells of one event, and the features of its words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from chainapp.events import Event
from chainapp.extraction.fields.candidates import Candidates, hashes
from chainapp.extraction.trained.doc import Doc, unit_length
from chainapp.extraction.trained.features import Floats, Ints, paired
from chainapp.extraction.trained.labels import stated_values
from chainapp.extraction.trained.word_features import CONTENT, Words
from chainapp.nlp.places.mentions import PlaceMention, find_places
from chainapp.nlp.stems import stem
from chainapp.nlp.tokens import Text

MOST_TOKENS = 2000  # that are read for one event, so that a document costs no more than its events
REACH = 8  # tokens on each side of a mention
_FURTHER = np.arange(REACH + 1, REACH + 13)
_MOST_TERMS = 60
_latest_only = lru_cache(maxsize=1)  # for what is large, since training holds thousands of scopes


@dataclass(frozen=True, eq=False)
class Scope:
    doc: Doc
    event: Event
    sentences: range  # the event's own
    anchor: int | None  # the sentence that reports it, if that is known

    @property
    def text(self) -> Text:
        return self.doc.text

    @property
    def words(self) -> Words:
        return self.doc.words

    @cached_property
    def own_tokens(self) -> Ints:
        bounds = self.doc.bounds
        return np.arange(bounds[self.sentences.start], bounds[self.sentences.stop])[:MOST_TOKENS]

    @cached_property
    def tokens(self) -> Ints:
        """Its own tokens and then those around them, in reading order, as a value may be stated once for all events."""
        first, stop = self.own_tokens[0], self.own_tokens[-1] + 1
        margin = (MOST_TOKENS - len(self.own_tokens)) // 4
        return np.arange(max(first - margin, 0), min(stop + margin, len(self.text.words)))

    @property
    @_latest_only
    def vectors(self) -> Floats:
        """Unit vectors for `tokens`. Only content words have one."""
        return unit_length(self.words.vectors[self.tokens]) * (self.words.kinds[self.tokens] == CONTENT)[:, None]

    @property
    @_latest_only
    def positions_of(self) -> dict[str, list[int]]:
        """Where each stem is, among `tokens`."""
        positions = defaultdict(list)
        for position, token in enumerate(self.tokens.tolist()):
            positions[stem(self.text.words[token])].append(position)
        return positions

    @property
    @_latest_only
    def vocabulary(self) -> dict[str, tuple[int, int, bool]]:
        """For each word: its first token, how often it occurs, and whether it is in the event's own sentences."""
        found: dict[str, tuple[int, int, bool]] = {}
        for tokens in (self.tokens, self.own_tokens):
            words = [self.text.words[token] for token in tokens.tolist()]
            firsts = dict(zip(words[::-1], tokens[::-1].tolist(), strict=True))
            found |= {word: (firsts[word], n, tokens is self.own_tokens) for word, n in Counter(words).items()}
        return found

    @cached_property
    def places(self) -> list[PlaceMention]:
        mentions = find_places(self.text, self.doc.context.language)
        return [one for one in mentions if self.tokens[0] <= one.tokens.start <= self.tokens[-1]]

    @cached_property
    def terms(self) -> tuple[Ints, Floats]:
        """A bag of the stems of its own content words, at unit length. Early and repeated ones count for most."""
        tokens = self.own_tokens[self.words.kinds[self.own_tokens] == CONTENT]
        stems, inverse = np.unique(self.words.stems[tokens], return_inverse=True)
        weights = np.bincount(inverse, self.words.rarity[tokens] * self.earliness(tokens)) ** 0.5
        best = np.argsort(-weights, kind="stable")[:_MOST_TERMS]
        return stems[best], unit_length(weights[best])

    @cached_property
    def facts(self) -> Ints:
        """Codes for the event's type and where it happened."""
        place, lineage = self.event.place, self.doc.context.rules.knowledge.types.lineage(self.event.type)
        areas = (place.country, place.within[-1:]) if place else (None, None)
        return hashes([f"type {self.event.type}", f"family {[*lineage][-1:]}", f"in {areas[0]}", f"in {areas}"])

    def holds(self, tokens: Ints) -> Ints:
        return (self.own_tokens[0] <= tokens) & (tokens <= self.own_tokens[-1])

    def earliness(self, tokens: Ints) -> Floats:
        """From 1 at the start of the scope towards 0."""
        return 1 / (1 + np.abs(tokens - self.own_tokens[0]) / 60)

    def window(self, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
        """For each mention, the `REACH` tokens before and after it, nearest first. -1 is outside its sentence."""
        steps, sentences = np.arange(1, REACH + 1), self.doc.sentence_of[firsts]
        before, after = firsts[:, None] - steps, lasts[:, None] + steps
        starts = np.maximum(self.doc.bounds[sentences], self.tokens[0])[:, None]
        stops = np.minimum(self.doc.bounds[sentences + 1], self.tokens[-1] + 1)[:, None]
        return np.where(before >= starts, before, -1), np.where(after < stops, after, -1)

    def describe(self, candidates: Candidates, firsts: Ints, lasts: Ints) -> None:
        """Add the features of mentions that every kind shares: the words around them, and where they stand."""
        before, after = self.window(firsts, lasts)
        stems, clusters = (np.append(codes, 0).astype(np.uint32) for codes in (self.words.stems, self.words.narrow))
        for side, (salt, tokens) in enumerate(((100, before), (200, after))):
            near = stems[tokens]
            candidates.add(paired(near[:, :3], salt + np.arange(3)), [1, 0.7, 0.5])
            candidates.add(paired(near, salt + 10), 0.7 * 0.88 ** np.arange(REACH) * (tokens >= 0))
            candidates.add(paired(paired(near[:, :2], side), near[:, 1:3]), [0.7, 0.4])
            candidates.add(paired(clusters[tokens[:, :4]], salt + 20), 0.3 * (tokens[:, :4] >= 0))
        sentences = self.doc.sentence_of[firsts]
        for salt, wider in ((150, firsts[:, None] - _FURTHER), (250, lasts[:, None] + _FURTHER)):
            inside = wider.clip(0, len(self.text.words) - 1)
            is_beside = (wider == inside) & (self.doc.sentence_of[inside] == sentences[:, None])
            candidates.add(paired(stems[inside], salt), 0.25 * is_beside)
        offset = np.abs(sentences - self.sentences.start)
        candidates.measure(
            outside=(~self.holds(firsts), -6),
            outside_before=(sentences < self.sentences.start, 0),
            distance=(np.log1p(offset), -0.4),
            in_lead=(offset == 0, 0),
            at_anchor=(sentences == self.anchor, 0.5),
            in_title=(np.asarray(self.text.starts)[firsts] >= self.doc.length, 0),
            lateness=(np.minimum(offset / len(self.sentences), 1), 0),
        )


def scopes_of(doc: Doc, events: Sequence[Event]) -> list[Scope]:
    """Divide a document among its events. Each has the sentences from its own to the next event's."""
    if len(events) == 1:
        anchor = doc.sentence_at(span) if (span := events[0].type_span) else None
        return [Scope(doc, events[0], range(_start(doc, anchor or 0), len(doc.text.sentences)), anchor)]
    anchors = list(_anchors(doc, events))
    ordered = sorted(set(anchors))
    starts = [_start(doc, ordered[0]), *(_opening(doc, *pair) for pair in pairwise(ordered))]
    sentences = dict(zip(ordered, map(range, starts, [*starts[1:], len(doc.text.sentences)]), strict=False))
    return [Scope(doc, event, sentences[anchor], anchor) for event, anchor in zip(events, anchors, strict=True)]


def _anchors(doc: Doc, events: Sequence[Event]) -> Iterator[int]:
    """The sentence of each event's trigger or, in labels without spans, the one that has most of its values."""
    values = [() if event.type_span else stated_values(doc, event) for event in events]
    sharing = Counter(sentences for stated in values for sentences in set(stated))
    for event, stated in zip(events, values, strict=True):
        votes = np.zeros(len(doc.text.sentences))
        for sentences in stated:
            votes[list(sentences)] += 1 / (len(sentences) * sharing[sentences]) ** 0.5
        yield doc.sentence_at(event.type_span) if event.type_span else int(votes.argmax())


def _start(doc: Doc, anchor: int) -> int:
    """Where the first event's sentences begin: at the top, unless it is reported too far down to be read from there."""
    token = int(doc.bounds[anchor]) - MOST_TOKENS // 2
    return min(doc.text.sentence_of[token] + 1, anchor) if token > 0 else 0


def _opening(doc: Doc, earlier: int, anchor: int) -> int:
    """The first sentence of the anchor's paragraph, unless the earlier event is in that paragraph too."""
    text = doc.text
    for sentence in range(anchor, earlier, -1):
        first = text.sentences[sentence].start
        if "\n" in text.raw[text.ends[first - 1] : text.starts[first]]:
            return sentence
    return anchor
