"""An event before its details are known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chainapp.events import Event
from chainapp.extraction.trained.features import Floats, log_odds_scale
from chainapp.extraction.trained.first_pass import FirstPass, rival_logits


@dataclass(frozen=True, eq=False)
class EventCandidate:
    """An event type, and the stretch of sentences that reports one event of it."""

    first_pass: FirstPass
    column: int  # of its type
    sentences: range
    number: int  # among those of its type
    confidence: float

    @property
    def type(self) -> str:
        return self.first_pass.types[self.column]

    @property
    def is_alone(self) -> bool:
        return len(self.sentences) == len(self.first_pass.sentences)

    @cached_property
    def anchor(self) -> int:
        """The sentence with the highest logit for the event's type."""
        return self.sentences[np.argmax(self.first_pass.sentences[self.sentences, self.column])]

    @cached_property
    def trigger(self) -> int:
        """The token of the anchor sentence with the highest weight for the event's type."""
        tokens = self.first_pass.doc.text.sentences[self.anchor]
        return tokens[np.argmax(self.first_pass.word_weights[tokens, self.column])]

    @cached_property
    def ruled(self) -> Event:
        """The same event as the gazetteers see it, or a blank one."""
        rule_candidates = self.first_pass.rule_candidates
        same_family = rule_candidates.events_like(self.type)
        inside = [event for event in rule_candidates.events if rule_candidates.sentence_of(event) in self.sentences]
        near = [event for event in inside if event in same_family or rule_candidates.sentence_of(event) == self.anchor]
        return min(near, key=lambda event: (event.type != self.type, event not in same_family), default=Event(""))

    @cached_property
    def wording(self) -> list[str]:
        """The stems in the two sentences that most probably report the event."""
        text = self.first_pass.doc.text
        best = np.argsort(self.focus)[-2:]
        return sorted({text.words[token][:6] for sentence in best for token in text.sentences[sentence]})

    @cached_property
    def subjects(self) -> list[str]:
        """The head words of the likely victims and targets, which tell the reports of one incident from others."""
        entities = (
            entity for entity in self.first_pass.entities[:12] if entity.role in {"victim", "target", "affected"}
        )
        return [one.key.rpartition(" ")[2] for one in entities if one.mentions[0].sentence in self.sentences][:3]

    @cached_property
    def focus(self) -> list[float]:
        """For each sentence, the probability that it reports this event."""
        share = np.full(len(self.first_pass.sentences), 0.2)
        share[self.sentences] = 1
        return (self.first_pass.probabilities[:, self.column] * share + 1e-6).tolist()

    def describe(self, sentence: int) -> list[float]:
        """Dense features of a sentence's position and scores, relative to this event."""
        return self._descriptions[sentence]

    def surroundings(self, first: int, last: int) -> list[float]:
        """How near some tokens are to words that suggest this type, another type, or a participant."""
        before, after = self._proximity
        return [*before[first], *after[last]]

    @cached_property
    def _proximity(self) -> tuple[Floats, Floats]:
        weights = self.first_pass.word_weights
        strengths = np.maximum(
            [weights[:, self.column], rival_logits(weights, self.column), self.first_pass.mention_ends], 0
        )
        kernel = np.append(0, 0.8 ** np.arange(12)) * 0.7
        before, after = (
            np.array([np.convolve(row, kernel)[: len(row)] for row in side]) for side in (strengths, strengths[:, ::-1])
        )
        return np.log1p(before.T), np.log1p(after.T[::-1])

    @cached_property
    def _descriptions(self) -> list[list[float]]:
        own = self.first_pass.sentences[:, self.column]
        rival = rival_logits(self.first_pass.sentences, self.column)
        position = np.arange(len(own))
        columns = [
            *map(log_odds_scale, (own, rival, own - own[self.anchor])),
            np.tanh((own - np.maximum.accumulate(np.append([-9.0], own[:-1]))) / 2),
            np.tanh((own - rival) / 2),
            (self.sentences.start <= position) & (position < self.sentences.stop),
            position == self.anchor,
            position < self.anchor,
            np.log1p(np.abs(position - self.anchor)) / 2,
            position == 0,
            np.full(len(own), self.is_alone),
            np.full(len(own), self.number > 0),
        ]
        return np.array(columns).T.tolist()
