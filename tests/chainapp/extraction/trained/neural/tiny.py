"""A stand-in for a pretrained transformer: the same shape of files, but narrow and with random weights."""

import json
import string

import numpy as np

from chainapp.extraction.trained.neural.pretrained import FROZEN, TUNABLE

WIDTH = 48


def tokenizer_json(words=()):
    """It spells out any word but these."""
    letters = [*string.ascii_lowercase, *string.digits]
    pieces = [*(f"[{number}]" for number in range(103)), *letters, *(f"##{one}" for one in letters), *words]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    model = {"type": "WordPiece", "unk_token": "[100]", "continuing_subword_prefix": "##", "vocab": vocabulary}
    return json.dumps({"version": "1.0", "model": model | {"max_input_chars_per_word": 100}})


def install(words):
    from safetensors.numpy import save_file

    from chainapp.extraction.trained.neural.bert import LAYERS

    for path in (FROZEN.tokenizer, FROZEN.weights, TUNABLE.tokenizer):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(tokenizer_json(words))
    rng, weights = np.random.default_rng(0), {}
    for name, rows in (("word", 200 + len(words)), ("position", 512), ("token_type", 2)):
        weights[f"embeddings.{name}_embeddings.weight"] = rng.normal(0, 1 if name == "word" else 0.1, (rows, WIDTH))
    layers = [f"encoder.layer.{number}." for number in range(LAYERS)]
    attention = ("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense")
    for name in (layer + part for layer in layers for part in (*attention, "intermediate.dense", "output.dense")):
        weights |= {f"{name}.weight": rng.normal(0, 0.02, (WIDTH, WIDTH)), f"{name}.bias": np.zeros(WIDTH)}
    for name in ("embeddings", *(layer + part for layer in layers for part in ("attention.output", "output"))):
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    save_file({name: values.astype(np.float32) for name, values in weights.items()}, TUNABLE.weights)
