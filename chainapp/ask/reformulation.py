"""Active question answering: ask the reader in several ways, and select among its answers."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chainapp.ask import rewriting, selecting
from chainapp.ask.question import Question
from chainapp.ask.reader import Reader, ReaderAnswer
from chainapp.ask.rewriting import Slot
from chainapp.ask.selecting import Option
from chainapp.ask.synthetic_questions import Exercise
from learning.network import Adam, Array, Weights
from learning.policy_gradient import padded, sample

ROUNDS = 5  # each of which may build on the answers so far
REWRITES = 4  # in a round
TRAINING_ROUNDS = 2
MOST_EARLIER = 5  # answers
BATCH = 6  # questions in one update of the rewriter


class Round(NamedTuple):
    draft: rewriting.RewriteTemplate
    actions: Array  # rewrites × slots
    readings: list[ReaderAnswer | None]


class Asked(NamedTuple):
    """One question, put to the reader in each way."""

    unchanged: ReaderAnswer | None
    rounds: list[Round]
    options: list[Option]


@dataclass(frozen=True)
class Agent:
    weights: Weights
    reader: Reader

    def ask(self, question: Question, rounds: int = ROUNDS) -> Asked:
        archive = self.reader.archive
        random = np.random.default_rng(zlib.crc32(question.text.folded.encode()))  # one question, one answer
        slots, played = rewriting.slots_of(question, archive), list[Round]()
        readings = [self.reader.read(rewriting.unchanged(question), question.wants)]
        for _ in range(rounds):
            earlier = [*dict.fromkeys(one.words for one in readings if one and one.words and played)][:MOST_EARLIER]
            draft = rewriting.draft(question, slots + [Slot(words, "earlier answer") for words in earlier], archive)
            actions = sample(rewriting.policy(self.weights, draft)[None].repeat(REWRITES, axis=0), random)
            played.append(
                Round(draft, actions, [self.reader.read(draft.rewrite(one), question.wants) for one in actions])
            )
            readings += played[-1].readings
        return Asked(readings[0], played, selecting.options(question, readings, archive))

    def top_rewrite(self, question: Question) -> tuple[str, ...]:
        draft = rewriting.draft(question, rewriting.slots_of(question, self.reader.archive), self.reader.archive)
        return draft.rewrite(rewriting.policy(self.weights, draft).argmax(axis=1))

    def answer(self, question: Question, rounds: int = ROUNDS) -> list[Option]:
        """Best first, whether or not the text supports them."""
        return selecting.ranked(self.weights, self.ask(question, rounds).options)

    def train(self, exercises: Sequence[Exercise]) -> None:
        """The rewriter by REINFORCE, and then the selector on the answers that were gathered on the way."""
        optimiser = Adam({name: one for name, one in self.weights.items() if not _is_selector(name)}, rate=0.05)
        features, rewards = [], []
        for first in range(0, len(exercises), BATCH):
            tries = []
            for exercise in exercises[first : first + BATCH]:
                asked = self.ask(exercise.question, TRAINING_ROUNDS)
                for draft, actions, readings in asked.rounds:
                    earned = [exercise.reward(one.candidate.answer) if one else 0.0 for one in readings]
                    tries.append((draft, actions, np.array(earned)))
                if len(asked.options) > 1:
                    features.append([option.features for option in asked.options])
                    rewards.append([[exercise.reward(option.answer)] for option in asked.options])
            optimiser.step(rewriting.loss, tries)
        if features:
            optimiser = Adam({name: one for name, one in self.weights.items() if _is_selector(name)}, rate=0.05)
            batch = *padded(features), padded(rewards)[0][..., 0]
            for _ in range(min(len(features), 60)):
                optimiser.step(selecting.loss, *batch)


def untrained() -> Weights:
    random = np.random.default_rng(0)
    return rewriting.untrained(random) | selecting.untrained(random)


def _is_selector(name: str) -> bool:
    return name.startswith(selecting.SELECTOR)
