"""The lower layers of a pretrained BERT, with heads that tell a sentence's types and a phrase's roles."""

import logging
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

from chainapp.events import ROLES
from chainapp.extraction.trained.neural.windows import Batch

LAYERS = 8
_FIXED_LAYERS = 2  # which keep their pretrained weights, as the embeddings do
_HEADS = 12
_UNITS = 128
_LENGTHS = 10  # in pieces: longer phrases count as this long
_DROPOUT = 0.1

Weights = Mapping[str, Tensor]


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter and the quantiser give advice that is of no use to an analyst."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


class Bert(nn.Module):
    def __init__(self, weights: Weights, types: int) -> None:
        super().__init__()
        words, positions, segments = (
            weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        self.words = nn.Embedding.from_pretrained(words)
        self.positions = nn.Parameter(positions + segments[0], requires_grad=False)
        self.norm = _norm(weights, "embeddings.LayerNorm").requires_grad_(False)
        self.layers = nn.ModuleList(_Layer(weights, f"encoder.layer.{number}") for number in range(LAYERS))
        self.layers[:_FIXED_LAYERS].requires_grad_(False)
        self.heads = _Heads(words.shape[1], types)

    def forward(self, pieces: Tensor, sentences: Tensor, phrases: Tensor) -> tuple[Tensor, Tensor]:
        """Log-odds for sentences × types and for phrases × roles, from a `Batch`."""
        states = self.norm(self.words(pieces) + self.positions[: pieces.shape[1]])
        is_piece = (pieces > 0)[:, None, None, :] if self.training else None
        with torch.autocast("cpu", enabled=self.training and _has_quick_bfloat16()):
            for layer in self.layers:
                states = layer(states, is_piece)
        return self.heads(states.flatten(0, 1), sentences, phrases)

    @_quietly()
    def to_onnx(self) -> bytes:
        """Export to ONNX with 8-bit quantised weights. The graph takes one window at a time, without padding."""
        sample = tuple(torch.ones(shape, dtype=torch.long) for shape in ((1, 9), (3, 2), (5, 2)))
        free = torch.export.Dim.DYNAMIC
        program = torch.onnx.export(
            self.eval(),
            sample,
            input_names=Batch._fields,
            dynamic_shapes=({1: free}, {0: free}, {0: free}),
            opset_version=20,
            verbose=False,
        )
        graph = program.model_proto
        for node in graph.graph.node:
            del node.metadata_props[:]  # stack traces, with the paths of the host
        del graph.graph.value_info[:]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "graph.onnx")
            # With the full range of a byte, the sums overflow on older processors.
            quantize_dynamic(graph, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
            return path.read_bytes()


class _Layer(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.project = _linear(weights, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        self.merge = _linear(weights, f"{name}.attention.output.dense")
        self.first_norm = _norm(weights, f"{name}.attention.output.LayerNorm")
        self.widen = _linear(weights, f"{name}.intermediate.dense")
        self.narrow = _linear(weights, f"{name}.output.dense")
        self.second_norm = _norm(weights, f"{name}.output.LayerNorm")

    def forward(self, states: Tensor, is_piece: Tensor | None) -> Tensor:
        query, key, value = self.project(states).unflatten(2, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, is_piece).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self._dropout(self.merge(attended)))
        return self.second_norm(states + self._dropout(self.narrow(functional.gelu(self.widen(states)))))

    def _dropout(self, values: Tensor) -> Tensor:
        """Dropout with one mask all along a window, since drawing for each piece takes a CPU too long."""
        return values * functional.dropout(torch.ones_like(values[:, :1]), _DROPOUT) if self.training else values


class _Heads(nn.Module):
    def __init__(self, width: int, types: int) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(width, _UNITS), nn.Linear(width, _UNITS)
        self.lengths = nn.Parameter(torch.randn(_LENGTHS, _UNITS) / 10)
        self.roles, self.types = nn.Linear(_UNITS, len(ROLES)), nn.Linear(width, types)
        # Nearly every answer is no.
        nn.init.constant_(self.roles.bias, -5)
        nn.init.constant_(self.types.bias, -4)

    def forward(self, states: Tensor, sentences: Tensor, phrases: Tensor) -> tuple[Tensor, Tensor]:
        sums = self.types(states).cumsum(0)
        before, last = sentences[:, 0] - 1, sentences[:, 1]
        types = (sums[last] - sums[before]) / (last - before)[:, None]
        first, last = phrases[:, 0], phrases[:, 1]
        lengths = self.lengths[(last - first).clamp(max=_LENGTHS - 1)]
        return types, self.roles(functional.gelu(self.first(states)[first] + self.last(states)[last] + lengths))


def _linear(weights: Weights, *names: str) -> nn.Linear:
    """One linear layer that concatenates the outputs of the named pretrained ones."""
    state = {part: torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")}
    layer = nn.Linear(*reversed(state["weight"].shape))
    layer.load_state_dict(state)
    return layer


def _norm(weights: Weights, name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(len(weights[f"{name}.bias"]), eps=1e-12)
    layer.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer


def _has_quick_bfloat16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
