"""Answer selection: a learned ranker of the answers that a question's rewrites got."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import autograd.numpy as anp
import numpy as np

from chainapp.ask.answer_types import AGENTS, ROLES_OF
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.question import Question
from chainapp.ask.reader import ReaderAnswer
from chainapp.ask.support import Support, support_for, verbs_for
from chainapp.ask.synthetic_questions import f1
from chainapp.ask.words import is_stop_word
from chainapp.events.comparison import spelling_key
from chainapp.nlp.stems import stem
from learning.network import Array, Weights
from learning.policy_gradient import log_softmax, score, scorer

SELECTOR = "selector"
L2 = 2.0  # a few hundred questions are too few to stray far from the prior
# The features, and the weight that each has before any training. A stored selector knows them by their positions.
_PRIORS = {
    "votes": 1, "like other answers": 1, "votes for its document": 1, "confidence": 2, "unchanged": 0.3,
    "prior": 1.5, "general": 0, "echo": -1, "length": 0, "familiar": 1, "familiar head": 1,
    "beside verb": 1, "beside subject": 1, "lead": 1, "word pairs": 1, "just reported": 1,
    "described": 1, "weakest": 1, "kind": 1, "befell": 1, "dated": 1,
    "asks who": 0, "asks whom": 0, "asks where": 0, "asks when": 0,
}  # fmt: skip
_PRIOR_WEIGHTS = np.array([*_PRIORS.values()], np.float32)


@dataclass(frozen=True)
class Option:
    """One distinct answer, with its best-supported passage and its features."""

    reader_answer: ReaderAnswer
    votes: float  # the sum of the confidences of the rewrites that gave it
    support: Support
    features: list[float]

    @property
    def answer(self) -> str:
        return self.reader_answer.candidate.answer


def untrained(rng: np.random.Generator) -> Weights:
    return scorer(rng, SELECTOR, len(_PRIORS), hidden=16) | {SELECTOR: _PRIOR_WEIGHTS.copy()}


def options(
    question: Question, reader_answers: Sequence[ReaderAnswer | None], archive: DocumentArchive
) -> list[Option]:
    """Group equal answers and compute their features. The first of `reader_answers` is to the unchanged question."""
    grouped: dict[str, list[ReaderAnswer]] = {}
    for reader_answer in filter(None, reader_answers):
        grouped.setdefault(spelling_key(reader_answer.candidate.answer), []).append(reader_answer)
    found = []
    for same in grouped.values():
        distinct = {(one.document, one.sentence): one for one in sorted(same, key=lambda one: one.confidence)}
        supported = [(support_for(question, one, archive), one) for one in distinct.values()]
        support, best = max(supported, key=lambda pair: sum(pair[0]) + pair[1].candidate.prior)
        others = [group[0].candidate.answer for group in grouped.values() if group is not same]
        features = (
            {
                "votes": len(same) / len(reader_answers),
                "like other answers": max((f1(best.candidate.answer, other) for other in others), default=0),
                "votes for its document": sum(one.document == best.document for one in reader_answers if one)
                / len(reader_answers),
                "confidence": max(one.confidence for one in same),
                "unchanged": reader_answers[0] in same,
            }
            | support._asdict()
            | _features(question, best, archive)
        )
        found.append(Option(best, sum(one.confidence for one in same), support, [features[name] for name in _PRIORS]))
    return found


def ranked(weights: Weights, found: Sequence[Option]) -> list[Option]:
    scores = score(weights, SELECTOR, np.array([option.features for option in found], np.float32)) if found else []
    return [found[index] for index in np.argsort(np.negative(scores), kind="stable")]


def loss(weights: Weights, features: Array, mask: Array, rewards: Array) -> Array:
    """Cross-entropy towards each question's better answers. The arrays are questions × answers."""
    gains = (rewards - np.where(mask, rewards, np.inf).min(axis=1, keepdims=True)) * mask
    probabilities = anp.exp(log_softmax(score(weights, SELECTOR, features), mask))
    fit = gains.max(axis=1) * anp.log(anp.sum(probabilities * gains**2, axis=1) + 1e-6)
    drift = anp.sum((weights[SELECTOR] - _PRIOR_WEIGHTS) ** 2)
    size = anp.sum(weights[f"{SELECTOR}_out"] ** 2) + anp.sum(weights[f"{SELECTOR}_hidden"] ** 2)
    return L2 * (drift + size) - anp.sum(fit)


def _features(question: Question, reader_answer: ReaderAnswer, archive: DocumentArchive) -> dict[str, float]:
    passages, candidate, answer_type = (
        archive.passages(reader_answer.document),
        reader_answer.candidate,
        question.answer_type,
    )
    words = [word for word in spelling_key(candidate.answer.split(",")[0]).split() if not is_stop_word(word)] or [""]
    asked = [stem(word) for word in question.text.words]
    pairs = {pair for pair in pairwise(asked) if {term.stem for term in question.terms}.issuperset(pair)}

    def beside(tokens: Iterable[int]) -> float:
        gap = min((max(candidate.tokens[0] - at, at - candidate.tokens[-1], 0) for at in tokens), default=math.inf)
        return 0 if candidate.is_general else 6 / (6 + gap)

    def familiarity(word: str) -> float:
        """How often analysts have accepted the word in such an answer. Its own document would give the answer away."""
        documents = archive.documents_naming(word, ROLES_OF.get(answer_type, [answer_type])) - {reader_answer.document}
        return math.log1p(len(documents)) * archive.idf(word) if documents else 0

    day = passages.published
    return {
        "prior": candidate.prior,
        "general": candidate.is_general,
        "echo": sum(stem(word) in asked for word in words) / len(words),
        "length": min(len(words), 5) / 5,
        "beside verb": beside(tokens.start for tokens in verbs_for(question, passages)),
        "beside subject": beside(
            at for t in question.needed if t.side != "place" for at in passages.positions.get(t.stem, ())
        ),
        "lead": 1 / (1 + reader_answer.sentence),
        "word pairs": len(pairs.intersection(pairwise(passages.stems.words))) / (len(pairs) or 1),
        "familiar": sum(map(familiarity, words)) / len(words),
        "familiar head": familiarity(words[-1]),
        "just reported": bool(day and question.period and question.period.could_be_reported_on(day)),
        "asks who": answer_type in AGENTS,
        "asks whom": answer_type in ("victim", "target"),
        "asks where": answer_type == "place",
        "asks when": answer_type == "date",
    }
