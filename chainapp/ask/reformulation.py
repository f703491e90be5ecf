"""Active question answering: ask the reader in several ways, and select among its answers."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chainapp.ask import answer_selection, rewriting
from chainapp.ask.answer_selection import Option
from chainapp.ask.question import Question
from chainapp.ask.reader import Reader, ReaderAnswer
from chainapp.ask.rewriting import Slot
from chainapp.ask.synthetic_questions import QAExample
from learning.network import Adam, Array, Weights
from learning.policy_gradient import padded, sample

ROUNDS = 5  # each of which may build on the answers so far
REWRITES = 4  # in a round
TRAINING_ROUNDS = 2
MAX_EARLIER = 5  # answers
BATCH = 6  # questions in one update of the rewriter


class Round(NamedTuple):
    template: rewriting.RewriteTemplate
    actions: Array  # rewrites × slots
    reader_answers: list[ReaderAnswer | None]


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
        rng = np.random.default_rng(zlib.crc32(question.text.folded.encode()))  # one question, one answer
        slots, played = rewriting.slots_of(question, archive), list[Round]()
        reader_answers = [self.reader.read(rewriting.unchanged(question), question.answer_type)]
        for _ in range(rounds):
            earlier = [*dict.fromkeys(one.words for one in reader_answers if one and one.words and played)][
                :MAX_EARLIER
            ]
            template = rewriting.template_of(
                question, slots + [Slot(words, "earlier answer") for words in earlier], archive
            )
            actions = sample(rewriting.policy(self.weights, template)[None].repeat(REWRITES, axis=0), rng)
            played.append(
                Round(
                    template,
                    actions,
                    [self.reader.read(template.rewrite(one), question.answer_type) for one in actions],
                )
            )
            reader_answers += played[-1].reader_answers
        return Asked(reader_answers[0], played, answer_selection.options(question, reader_answers, archive))

    def top_rewrite(self, question: Question) -> tuple[str, ...]:
        template = rewriting.template_of(
            question, rewriting.slots_of(question, self.reader.archive), self.reader.archive
        )
        return template.rewrite(rewriting.policy(self.weights, template).argmax(axis=1))

    def answer(self, question: Question, rounds: int = ROUNDS) -> list[Option]:
        """The answers that the rewrites got, best first, whether or not the text supports them."""
        return answer_selection.ranked(self.weights, self.ask(question, rounds).options)

    def train(self, examples: Sequence[QAExample]) -> None:
        """Train the rewriter by REINFORCE, and then the selector on the answers that were gathered on the way."""
        optimiser = Adam(
            {name: one for name, one in self.weights.items() if not _is_selector(name)}, learning_rate=0.05
        )
        features, rewards = [], []
        for first in range(0, len(examples), BATCH):
            rollouts = []
            for example in examples[first : first + BATCH]:
                asked = self.ask(example.question, TRAINING_ROUNDS)
                for template, actions, reader_answers in asked.rounds:
                    earned = [example.reward(one.candidate.answer) if one else 0.0 for one in reader_answers]
                    rollouts.append((template, actions, np.array(earned)))
                if len(asked.options) > 1:
                    features.append([option.features for option in asked.options])
                    rewards.append([[example.reward(option.answer)] for option in asked.options])
            optimiser.step(rewriting.loss, rollouts)
        if features:
            optimiser = Adam(
                {name: one for name, one in self.weights.items() if _is_selector(name)}, learning_rate=0.05
            )
            batch = *padded(features), padded(rewards)[0][..., 0]
            for _ in range(min(len(features), 60)):
                optimiser.step(answer_selection.loss, *batch)


def untrained() -> Weights:
    rng = np.random.default_rng(0)
    return rewriting.untrained(rng) | answer_selection.untrained(rng)


def _is_selector(name: str) -> bool:
    return name.startswith(answer_selection.SELECTOR)
