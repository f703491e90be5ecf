"""The policy that rewrites a question: query reformulation, after Buck et al. (ICLR 2018).

It decides for each word of the question, and for each word that could be added, what to do with it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, get_args

import autograd.numpy as anp
import numpy as np

from chainapp.ask.answer_types import AGENTS, AnswerType
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.question import Question
from chainapp.ask.words import is_stop_word
from chainapp.nlp.stems import stem
from chainapp.nlp.tokens import words_of
from learning.network import Array, Weights
from learning.policy_gradient import leave_one_out_advantages, log_softmax, policy_loss, score, scorer

ACTIONS = KEEP, DROP, REPEAT, STEM = "keep", "drop", "repeat", "stem"
ENTROPY_BONUS = 0.02
STEM_LENGTH = 6  # letters that a stemmed word keeps
MAX_SYNONYMS, MAX_ALIASES = 4, 3
# Where a word comes from, and for each action the score that it has before any training.
_KINDS = {
    "grammar": (0, 2, -3, -3),
    "framing": (0, 1.5, -3, -3),
    "date": (0, 0, -2, -3),
    "cue": (1, 0.5, 0, 0),
    "term": (1, -0.5, 1, -1),
    "loose term": (0, 0, -2, -2),
    "alias": (0, 1, -3, -3),
    "synonym": (0, 1, -3, -3),
    "hint": (0, 1.5, -3, -3),
    "short date": (1, 0, 0, -3),
    "earlier answer": (1, 0, -3, -3),  # the reader never echoes a question, so adding this brings out another
}
# Words that reports have near each kind of answer.
_HINTS = {
    "perpetrator": "by claimed guerrillas terrorists",
    "date": "today yesterday morning night",
    "place": "in near town",
    "weapon": "with explosives armed",
    "killed": "killed dead",
    "wounded": "wounded injured",
}
_SIDES = ("agent", "patient", "place")
FEATURES = len(_KINDS) + len(_SIDES) + len(get_args(AnswerType)) + 2


class Slot(NamedTuple):
    words: tuple[str, ...]  # one word, or a phrase that is added whole
    kind: str
    side: str = ""


@dataclass(frozen=True)
class RewriteTemplate:
    """What a question's rewrites are made of."""

    slots: list[Slot]
    features: Array  # slots × FEATURES

    def rewrite(self, actions: Array) -> tuple[str, ...]:
        written: list[str] = []
        for (words, *_), action in zip(self.slots, actions, strict=True):
            roots = tuple(stem(word)[:STEM_LENGTH] + "*" * (len(word) > 3) for word in words)
            written += {KEEP: words, DROP: (), REPEAT: words * 2, STEM: roots}[ACTIONS[action]]
        return tuple(written)


def unchanged(question: Question) -> tuple[str, ...]:
    return tuple(word for word in question.text.words if word[0].isalnum())


def slots_of(question: Question, archive: DocumentArchive) -> list[Slot]:
    own = list(_own_words(question))
    stems = {stem(word) for slot in own for word in slot.words}
    added = {slot.words: slot for slot in _added_words(question, archive) if slot.words}
    return own + [slot for words, slot in added.items() if not stems.issuperset(map(stem, words))]


def template_of(question: Question, slots: list[Slot], archive: DocumentArchive) -> RewriteTemplate:
    features = [
        [
            *(kind == one for one in _KINDS),
            *(side == one for one in _SIDES),
            *(question.answer_type == one for one in get_args(AnswerType)),
            (idf := max(map(archive.idf, words))) - 0.5,
            idf == 1,
        ]
        for words, kind, side in slots
    ]
    return RewriteTemplate(slots, np.array(features, np.float32).reshape(-1, FEATURES))


def untrained(rng: np.random.Generator) -> Weights:
    weights: Weights = {}
    for action, priors in zip(ACTIONS, zip(*_KINDS.values(), strict=True), strict=True):
        weights |= scorer(rng, action, FEATURES, hidden=8)
        weights[action][: len(_KINDS)] = priors
    return weights


def policy(weights: Weights, template: RewriteTemplate) -> Array:
    """The log-probability of each action for each slot: slots × ACTIONS."""
    return log_softmax(anp.stack([score(weights, action, template.features) for action in ACTIONS], axis=1))


def loss(weights: Weights, rollouts: list[tuple[RewriteTemplate, Array, Array]]) -> Array:
    """The REINFORCE loss. For each question: its template, the actions of rewrites × slots, and their rewards."""
    total = 0
    for template, actions, rewards in rollouts:
        log_p = policy(weights, template) + np.zeros((*actions.shape, 1), np.float32)
        total += policy_loss(log_p, actions, leave_one_out_advantages(rewards)[:, None], ENTROPY_BONUS) * len(
            template.slots
        )
    return total / len(rollouts)


def _own_words(question: Question) -> Iterator[Slot]:
    terms = {term.index: term for term in question.terms}
    verbs = {index for tokens, _ in question.cues for index in tokens}
    for index, word in enumerate(question.text.words):
        if term := terms.get(index):
            yield Slot((word,), "term" if term.required else "loose term", term.side)
        elif word[0].isalnum():
            kind = "cue" if index in verbs else "date" if index in question.period.tokens else "framing"
            yield Slot((word,), "grammar" if is_stop_word(word) else kind)


def _added_words(question: Question, archive: DocumentArchive) -> Iterator[Slot]:
    hints = _HINTS.get("perpetrator" if question.answer_type in AGENTS else question.answer_type, "")
    yield from (Slot((word,), "hint") for word in hints.split())
    for _, cue in question.cues[:2]:
        synonyms = sorted((word for word in cue.words if word.isalpha()), key=archive.idf)
        yield from (Slot((word,), "synonym") for word in synonyms[:MAX_SYNONYMS])
    names = sorted((name for aliases in archive.aliases_in(question) for name in aliases), key=len)
    for name in names[:MAX_ALIASES]:
        yield Slot(tuple(word for word in words_of(name) if not is_stop_word(word)), "alias")
    since, until = question.period.since, question.period.until
    if since and until and (since.year, since.month) == (until.year, until.month):  # as a dateline writes it
        yield Slot((f"{until:%b}".lower(), f"{until:%y}"), "short date")
