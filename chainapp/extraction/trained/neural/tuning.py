"""Fine-tuning a transformer on the questions that the first pass answers for sentences and phrases."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn.functional import binary_cross_entropy_with_logits

from chainapp.events import ROLES
from chainapp.extraction.trained.features import Floats, sigmoid
from chainapp.extraction.trained.first_pass_targets import sentence_dataset
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.neural.bert import Bert
from chainapp.extraction.trained.neural.pretrained import TUNABLE
from chainapp.extraction.trained.neural.runtime import WordPieces
from chainapp.extraction.trained.neural.tuned import Tuned
from chainapp.extraction.trained.neural.windows import Batch, Window, windows
from chainapp.extraction.trained.phrases import CandidateSpans

_EPOCHS = 3
_BATCH_SIZE = 8  # windows
_WIDTH_STEP = 8  # torch keeps a compiled kernel for each shape that it meets
_BODY_LR, _HEAD_LR = 2e-4, 2e-3
_WARMUP = 0.08  # of the steps
# Most sentences plainly tell of nothing. It reads those that tell of an event or seem to, and a share of the others.
_SEEMS_TO_TELL, _OTHERS_READ = 0.05, 0.1
_MOST_TRUST = 0.7
_HALF_TRUST_AT = 20  # documents with the type or the role


class _WindowExample(NamedTuple):
    """One window with its targets, which are NaN where they are not known."""

    window: Window
    types: Floats
    roles: Floats
    weight: float


def tune(documents: Sequence[LabelledDoc], first_pass: Mapping[str, Network]) -> Tuned:
    tokenizer, rng = TUNABLE.tokenizer.read_text("utf-8"), np.random.default_rng(0)
    types = documents[0].doc.context.rules.renamed(first_pass["sentence"].outputs)
    splitter = WordPieces(tokenizer)
    epochs = zip(
        *(_window_examples(one, types, first_pass["sentence"], splitter, rng) for one in documents), strict=True
    )
    batches = [batch for epoch in epochs for batch in _batches([one for its in epoch for one in its], rng)]
    torch.set_num_threads(1)  # a worker has one core
    torch.manual_seed(0)
    bert = Bert(load_file(TUNABLE.weights), len(types))
    _train(bert, batches)
    type_counts = [sum(any(event.type == name for event in one.events) for one in documents) for name in types]
    role_counts = [sum(any(event.named(role) for event in one.events) for one in documents) for role in ROLES]
    return Tuned(bert.to_onnx(), tokenizer, _trust(type_counts), _trust(role_counts))


def _trust(examples: Sequence[int]) -> Floats:
    """The transformer's interpolation weight for each label, which grows with the label's examples.

    The first pass goes on from the starter model, but the transformer knows only what this desk has shown it.
    """
    counts = np.array(examples, np.float32)
    return _MOST_TRUST * counts / (counts + _HALF_TRUST_AT)


def _window_examples(
    document: LabelledDoc, types: Sequence[str], sentence: Network, splitter: WordPieces, rng: np.random.Generator
) -> Iterator[list[_WindowExample]]:
    """A document's training windows for each epoch, with the irrelevant sentences subsampled."""
    doc, dataset = document.doc, sentence_dataset(document, types)
    phrases = CandidateSpans.of(doc, doc.every_sentence)
    roles = document.role_targets(phrases) * (1 if document.names_participants else np.nan)
    matters = (sigmoid(sentence(dataset.features)).max(axis=1) > _SEEMS_TO_TELL) | (dataset.targets > 0.5).any(axis=1)
    for _ in range(_EPOCHS):
        read = np.flatnonzero(matters | (rng.random(len(matters)) < _OTHERS_READ))
        yield [
            _WindowExample(window, dataset.targets[window.sentences], roles[window.phrases], document.example.weight)
            for window in windows(doc, read, phrases, splitter)
        ]


def _batches(window_examples: list[_WindowExample], rng: np.random.Generator) -> list[list[_WindowExample]]:
    """Shuffled minibatches, bucketed by length so that little is padding."""
    window_examples.sort(key=lambda window_example: len(window_example.window.pieces) + rng.random() * _WIDTH_STEP)
    return [
        window_examples[at : at + _BATCH_SIZE] for at in rng.permutation(range(0, len(window_examples), _BATCH_SIZE))
    ]


def _train(bert: Bert, batches: Sequence[list[_WindowExample]]) -> None:
    groups = [(bert.layers, _BODY_LR), (bert.heads, _HEAD_LR)]
    optimiser = torch.optim.AdamW([{"params": part.parameters(), "lr": rate} for part, rate in groups], fused=True)
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
            group["lr"] = rate * min(done / _WARMUP, (1 - done) / (1 - _WARMUP))
        read, types, roles, weights = zip(*batch, strict=True)
        type_logits, role_logits = bert(*map(torch.from_numpy, Batch.of(read, _WIDTH_STEP)))
        optimiser.zero_grad()
        (_loss(type_logits, types, weights) + _loss(role_logits, roles, weights)).backward()
        torch.nn.utils.clip_grad_norm_(bert.parameters(), 1)
        optimiser.step()


def _loss(logits: torch.Tensor, targets: Sequence[Floats], weights: Sequence[float]) -> torch.Tensor:
    wanted = torch.from_numpy(np.vstack(targets)).float()
    shares = torch.from_numpy(np.repeat(weights, [len(rows) for rows in targets])).float()[:, None] * ~wanted.isnan()
    return binary_cross_entropy_with_logits(logits, wanted.nan_to_num(), shares, reduction="sum") / _BATCH_SIZE
