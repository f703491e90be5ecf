"""Fine-tuning a transformer on the questions that the first pass answers for sentences and phrases."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn.functional import binary_cross_entropy_with_logits

from chainapp.events import ROLES
from chainapp.extraction.trained.features import Floats, sigmoid
from chainapp.extraction.trained.first_pass_targets import sentence_lesson
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.neural.bert import Bert
from chainapp.extraction.trained.neural.pretrained import TUNABLE
from chainapp.extraction.trained.neural.runtime import WordPieces
from chainapp.extraction.trained.neural.tuned import Tuned
from chainapp.extraction.trained.neural.windows import Batch, Window, windows
from chainapp.extraction.trained.phrases import CandidateSpans

_EPOCHS = 3
_BATCH = 8  # windows
_WIDTH_STEP = 8  # torch keeps a compiled kernel for each shape that it meets
_BODY_RATE, _HEAD_RATE = 2e-4, 2e-3
_WARM_UP = 0.08  # of the steps
# Most sentences plainly tell of nothing. It reads those that tell of an event or seem to, and a share of the others.
_SEEMS_TO_TELL, _OTHERS_READ = 0.05, 0.1
_MOST_TRUST = 0.7
_HALF_TRUST_AT = 20  # documents with the type or the role


class _Exercise(NamedTuple):
    """A target is NaN where it is not known."""

    window: Window
    types: Floats
    roles: Floats
    weight: float


def tune(documents: Sequence[LabelledDoc], first_pass: Mapping[str, Network]) -> Tuned:
    tokenizer, random = TUNABLE.tokenizer.read_text("utf-8"), np.random.default_rng(0)
    types = documents[0].page.setting.rules.renamed(first_pass["sentence"].outputs)
    splitter = WordPieces(tokenizer)
    epochs = zip(*(_exercises(one, types, first_pass["sentence"], splitter, random) for one in documents), strict=True)
    batches = [batch for epoch in epochs for batch in _batches([one for its in epoch for one in its], random)]
    torch.set_num_threads(1)  # a worker has one core
    torch.manual_seed(0)
    bert = Bert(load_file(TUNABLE.weights), len(types))
    _descend(bert, batches)
    type_counts = [sum(any(event.type == name for event in one.events) for one in documents) for name in types]
    role_counts = [sum(any(event.named(role) for event in one.events) for one in documents) for role in ROLES]
    return Tuned(bert.to_onnx(), tokenizer, _trust(type_counts), _trust(role_counts))


def _trust(examples: Sequence[int]) -> Floats:
    """The first pass goes on from the starter model, but the transformer knows only what this desk has shown it."""
    counts = np.array(examples, np.float32)
    return _MOST_TRUST * counts / (counts + _HALF_TRUST_AT)


def _exercises(
    document: LabelledDoc, types: Sequence[str], sentence: Network, splitter: WordPieces, random: np.random.Generator
) -> Iterator[list[_Exercise]]:
    """Those of each epoch."""
    page, lesson = document.page, sentence_lesson(document, types)
    phrases = CandidateSpans.of(page, page.every_sentence)
    roles = document.role_targets(phrases) * (1 if document.names_participants else np.nan)
    matters = (sigmoid(sentence(lesson.rows)).max(axis=1) > _SEEMS_TO_TELL) | (lesson.targets > 0.5).any(axis=1)
    for _ in range(_EPOCHS):
        read = np.flatnonzero(matters | (random.random(len(matters)) < _OTHERS_READ))
        yield [
            _Exercise(window, lesson.targets[window.sentences], roles[window.phrases], document.example.weight)
            for window in windows(page, read, phrases, splitter)
        ]


def _batches(exercises: list[_Exercise], random: np.random.Generator) -> list[list[_Exercise]]:
    """In a random order, each of windows of about one length, so that little is padding."""
    exercises.sort(key=lambda exercise: len(exercise.window.pieces) + random.random() * _WIDTH_STEP)
    return [exercises[at : at + _BATCH] for at in random.permutation(range(0, len(exercises), _BATCH))]


def _descend(bert: Bert, batches: Sequence[list[_Exercise]]) -> None:
    groups = [(bert.layers, _BODY_RATE), (bert.heads, _HEAD_RATE)]
    optimiser = torch.optim.AdamW([{"params": part.parameters(), "lr": rate} for part, rate in groups], fused=True)
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
            group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        read, types, roles, weights = zip(*batch, strict=True)
        type_logits, role_logits = bert(*map(torch.from_numpy, Batch.of(read, _WIDTH_STEP)))
        optimiser.zero_grad()
        (_loss(type_logits, types, weights) + _loss(role_logits, roles, weights)).backward()
        torch.nn.utils.clip_grad_norm_(bert.parameters(), 1)
        optimiser.step()


def _loss(logits: torch.Tensor, targets: Sequence[Floats], weights: Sequence[float]) -> torch.Tensor:
    wanted = torch.from_numpy(np.vstack(targets)).float()
    shares = torch.from_numpy(np.repeat(weights, [len(rows) for rows in targets])).float()[:, None] * ~wanted.isnan()
    return binary_cross_entropy_with_logits(logits, wanted.nan_to_num(), shares, reduction="sum") / _BATCH
