"""Distant supervision: finding in the text what a reviewed document's labels point to."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chainapp.chain.knowledge import Example
from chainapp.events import ROLES, Event, FieldValue, Participant, Role
from chainapp.events.comparison import ENGLISH_ARTICLES, items_of, name_key, spelling_key
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import Floats
from chainapp.extraction.trained.phrases import CandidateSpans
from chainapp.nlp.tokens import words_of

# Attackers are named all through a report; whom or what they hit is named where the event is told.
_SURNAME = 0.5  # how right a surname alone is
_BY_OWN_FIELD = 0.6
_TELLING = {"perpetrator": 0.6, "organization": 0.4, "target": 1.0, "victim": 1.0, "affected": 1.0, "weapon": 0.8}


def fingerprint(text: str) -> int:
    return zlib.crc32(spelling_key(text).encode(errors="replace"))


def wordings(participant: Participant) -> set[str]:
    return set(map(name_key, (participant.name, *participant.aliases)))


def stated_values(doc: Doc, event: Event) -> list[frozenset[int]]:
    """For the event's place and tolls and each value of its own fields, the sentences that state it, if any do."""
    built_in = (event.place.name if event.place else None, event.killed, event.wounded)
    return list(filter(None, [*(_stating(doc, value) for value in built_in), *_own_values(doc, event)]))


def _own_values(doc: Doc, event: Event) -> Iterator[frozenset[int]]:
    for name, value in event.fields.items():
        if spans := event.field_spans.get(name):
            yield from (frozenset([doc.sentence_at(span)]) for span in spans)
        else:
            yield from (_stating(doc, item) for item in items_of(value))


def _stating(doc: Doc, value: FieldValue | None) -> frozenset[int]:
    if value is None or isinstance(value, bool):
        return frozenset()
    wordings = {words_of(value)} if isinstance(value, str) else {(f"{value}",), (f"{value:,}",)}
    return frozenset(
        doc.text.sentence_of[first]
        for words in filter(None, wordings)
        for first in doc.tokens_of.get(words[0], ())
        if tuple(doc.text.words[first : first + len(words)]) == words
    )


@dataclass(frozen=True, eq=False)
class LabelledDoc:
    example: Example
    doc: Doc
    fold: int
    unjudged: frozenset[str] = frozenset()  # types whose absence from its labels says nothing

    @property
    def events(self) -> tuple[Event, ...]:
        return self.example.events

    @cached_property
    def fingerprint(self) -> int:
        return fingerprint(self.example.text)

    @property
    def counts_events(self) -> bool:
        """Whether the labels say how many events there are of each type, which a bare list of types does not."""
        return not any({"place", "participants"} <= event.unlabelled and not event.fields for event in self.events)

    @property
    def names_participants(self) -> bool:
        return not any("participants" in event.unlabelled for event in self.events)

    def absence_of(self, name: str) -> float:
        """The target for a type that is not among its labels."""
        return np.nan if name in self.unjudged else 0

    @cached_property
    def evidence(self) -> Floats:
        """Events × sentences: how surely each sentence tells of each event."""
        table = np.zeros((len(self.events), len(self.doc.text.sentences)), np.float32)
        for row, event in zip(table, self.events, strict=True):
            for sentences, weight in self._evidence_for(event):
                row[list(sentences)] += weight / max(len(sentences), 1) ** 0.5
            row[:] = np.minimum(row / min(row.max(), 1), 1) if row.any() else len(row) ** -0.5
        return table

    def role_targets(self, phrases: CandidateSpans) -> Floats:
        """Soft targets, phrases × roles. A mention counts as far as its sentence tells of the event."""
        targets = np.zeros((len(phrases), len(ROLES)), np.float32)
        number_of = {
            pair: n for n, pair in enumerate(zip(phrases.firsts.tolist(), phrases.lasts.tolist(), strict=True))
        }
        for event, evidence in zip(self.events, self.evidence, strict=True):
            for participant in (*event.participants, *event.also.participants):
                mentions = [pair for pair in self.mentions(participant) if pair in number_of]
                strengths = evidence[[self.doc.sentence_of[first] for first, _ in mentions]]
                for pair, strength in zip(mentions, strengths / strengths.max(initial=1e-6), strict=True):
                    cell = number_of[pair], ROLES.index(participant.role)
                    targets[cell] = max(targets[cell], strength)
                for pair in filter(number_of.__contains__, self._surnames(participant)):
                    cell = number_of[pair], ROLES.index(participant.role)
                    targets[cell] = max(targets[cell], _SURNAME)
        return targets

    def mentions(self, participant: Participant) -> list[tuple[int, int]]:
        """The first and last token of each mention of the participant."""
        found = [pair for wording in sorted(wordings(participant)) for pair in self._occurrences(wording)]
        return found or self._respelled(name_key(participant.name).split())

    def accepted(self, event: Event) -> set[tuple[Role, str]]:
        """The roles and wordings that are right for the event."""
        return {
            (participant.role, self.doc.key(*pair))
            for participant in (*event.participants, *event.also.participants)
            for pair in self.mentions(participant)
        }

    def _respelled(self, name: list[str]) -> list[tuple[int, int]]:
        """Where the text has "Ana M. Ruiz", or just "Ana Ruiz", for a label that says "Ana Maria Ruiz"."""
        firsts, lasts = (
            {token for word in part for token, _ in self._occurrences(word)} for part in (name[:1], name[1:])
        )
        ends = {first: max(lasts.intersection(range(first + 1, first + 4)), default=0) for first in sorted(firsts)}
        return [(first, last) for first, last in ends.items() if last]

    def _surnames(self, participant: Participant) -> list[tuple[int, int]]:
        """Later mentions of a person by the last word of the name."""
        lasts = {last for first, last in self.mentions(participant) if last > first}
        surnames = {self.doc.text.words[last] for last in lasts if self.doc.words.is_name[last]}
        alone = (pair for surname in sorted(surnames) for pair in self._occurrences(surname))
        return [pair for pair in alone if pair[0] not in lasts]

    def _evidence_for(self, event: Event) -> Iterator[tuple[set[int], float]]:
        sentence_of = self.doc.text.sentence_of
        for participant in event.participants:
            yield {sentence_of[first] for first, _ in self.mentions(participant)}, _TELLING[participant.role]
        for sentences in filter(None, _own_values(self.doc, event)):
            yield set(sentences), _BY_OWN_FIELD
        if event.place:
            yield {sentence_of[first] for first, _ in self._occurrences(name_key(event.place.name))}, 0.2
        for is_weak, weight in ((False, 0.5), (True, 0.2)):
            family = self.doc.context.rules.knowledge.types.family(event.type)
            hits = (hit for hit in self.doc.hits if hit.type in family and hit.is_weak == is_weak)
            yield {sentence_of[hit.tokens.start] for hit in hits}, weight
        if event.type_span:
            yield {self.doc.sentence_at(event.type_span)}, 1

    def _occurrences(self, wording: str) -> list[tuple[int, int]]:
        tokens, words, starts = self._index
        wanted = wording.split()
        found = starts.get(wanted[0], ()) if wanted else ()
        return [(tokens[at], tokens[at + len(wanted) - 1]) for at in found if words[at : at + len(wanted)] == wanted]

    @cached_property
    def _index(self) -> tuple[list[int], list[str], dict[str, list[int]]]:
        """The tokens that count in names, their words, and where in those lists each word is."""
        every = self.doc.text.words
        tokens = [at for at, word in enumerate(every) if word[0].isalnum() and word not in ENGLISH_ARTICLES]
        starts = defaultdict(list)
        for at, token in enumerate(tokens):
            starts[every[token]].append(at)
        return tokens, [every[token] for token in tokens], starts
