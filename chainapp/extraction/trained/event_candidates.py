"""An event before its details are known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chainapp.events import Event
from chainapp.extraction.trained.features import Floats, log_odds_scale
from chainapp.extraction.trained.first_pass import FirstPass, rival_logits


@dataclass(frozen=True, eq=False)
class EventCandidate:
    """A type, and the stretch of sentences that tells of it."""

    clues: FirstPass
    column: int  # of its type
    sentences: range
    number: int  # among those of its type
    confidence: float

    @property
    def type(self) -> str:
        return self.clues.types[self.column]

    @property
    def is_alone(self) -> bool:
        return len(self.sentences) == len(self.clues.sentences)

    @cached_property
    def anchor(self) -> int:
        """The sentence that tells of it best."""
        return self.sentences[np.argmax(self.clues.sentences[self.sentences, self.column])]

    @cached_property
    def trigger(self) -> int:
        """The token that most suggests it."""
        tokens = self.clues.page.text.sentences[self.anchor]
        return tokens[np.argmax(self.clues.word_weights[tokens, self.column])]

    @cached_property
    def ruled(self) -> Event:
        """The same event as the gazetteers see it, or a blank one."""
        stated = self.clues.stated
        kin = stated.events_like(self.type)
        inside = [event for event in stated.events if stated.sentence_of(event) in self.sentences]
        near = [event for event in inside if event in kin or stated.sentence_of(event) == self.anchor]
        return min(near, key=lambda event: (event.type != self.type, event not in kin), default=Event(""))

    @cached_property
    def wording(self) -> list[str]:
        """The stems in the two sentences that tell of it best."""
        text = self.clues.page.text
        best = np.argsort(self.focus)[-2:]
        return sorted({text.words[token][:6] for sentence in best for token in text.sentences[sentence]})

    @cached_property
    def subjects(self) -> list[str]:
        """Whom or what it seems to concern. A desk reads many reports of one incident, which these tell apart."""
        entities = (entity for entity in self.clues.entities[:12] if entity.role in {"victim", "target", "affected"})
        return [one.key.rpartition(" ")[2] for one in entities if one.namings[0].sentence in self.sentences][:3]

    @cached_property
    def focus(self) -> list[float]:
        """For each sentence, the chance that it tells of this event."""
        share = np.full(len(self.clues.sentences), 0.2)
        share[self.sentences] = 1
        return (self.clues.chances[:, self.column] * share + 1e-6).tolist()

    def describe(self, sentence: int) -> list[float]:
        """How a sentence stands to this event."""
        return self._descriptions[sentence]

    def surroundings(self, first: int, last: int) -> list[float]:
        """How near some tokens are to words that suggest this type, another type, or a participant."""
        before, after = self._warmth
        return [*before[first], *after[last]]

    @cached_property
    def _warmth(self) -> tuple[Floats, Floats]:
        weights = self.clues.word_weights
        heat = np.maximum([weights[:, self.column], rival_logits(weights, self.column), self.clues.naming], 0)
        fading = np.append(0, 0.8 ** np.arange(12)) * 0.7
        before, after = (
            np.array([np.convolve(row, fading)[: len(row)] for row in side]) for side in (heat, heat[:, ::-1])
        )
        return np.log1p(before.T), np.log1p(after.T[::-1])

    @cached_property
    def _descriptions(self) -> list[list[float]]:
        own = self.clues.sentences[:, self.column]
        rival = rival_logits(self.clues.sentences, self.column)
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
