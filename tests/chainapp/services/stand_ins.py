"""Local stand-ins for what the built-in services need from outside: three servers and a pretrained transformer."""

import json

import numpy as np

from chainapp.chain.xml import from_xml, to_xml
from chainapp.events import Event, Place
from chainapp.extraction.trained.neural.encoder import WIDTH
from chainapp.extraction.trained.neural.pretrained import FROZEN
from tests.chainapp.extraction.trained.neural.tiny import tokenizer_json
from tests.servers import reply

_FLOAT, _INT64 = 1, 7  # ONNX's codes for them


def install(server, monkeypatch, folder):
    server.answers = [_answer]
    settings = {f"{name}_URL": server.url for name in ("TRANSLATE", "LLM", "REMOTE")}
    for name, value in (settings | {"LLM_MODEL": "small", "LLM_PRICE": "0", "NEURAL_MODEL": str(folder)}).items():
        monkeypatch.setenv(f"CHAINAPP_{name}", value)
    FROZEN.weights.parent.mkdir(parents=True)
    FROZEN.tokenizer.write_text(tokenizer_json())
    FROZEN.weights.write_bytes(_embedding_graph())


def _answer(handler):
    if handler.path == "/translate":
        body = json.dumps({"translatedText": "A bomb killed three people in Cali."})
    elif handler.path == "/chat/completions":
        events = [{"type": "shooting", "quote": "shot dead", "place": "Peshawar", "killed": 2}]
        body = json.dumps({"choices": [{"message": {"content": json.dumps({"events": events})}}]})
    else:
        events = (Event("shooting", place=Place("Peshawar"), killed=2),)
        body = to_xml(from_xml(handler.body).annotated({"events": events}, "elsewhere", "1"))
    reply(body)(handler)


def _embedding_graph():
    """An ONNX model that looks up a random vector for each word piece.

    The `onnx` package is only in the `neural` extra, so this writes the messages of onnx.proto by their field numbers.
    """
    table = np.random.default_rng(0).normal(0, 0.05, (200, WIDTH)).astype("<f4")
    tensor = _message((1, len(table)), (1, WIDTH), (2, _FLOAT), (8, b"table"), (9, table.tobytes()))
    node = _message((1, b"table"), (1, b"input_ids"), (2, b"states"), (4, b"Gather"))
    inputs = [(11, _value_info(name, _INT64)) for name in (b"input_ids", b"attention_mask", b"token_type_ids")]
    graph = _message((1, node), (2, b"embedding"), (5, tensor), *inputs, (12, _value_info(b"states", _FLOAT)))
    ir_version, opset = 8, _message((2, 17))
    return _message((1, ir_version), (7, graph), (8, opset))


def _value_info(name, element_type):
    return _message((1, name), (2, _message((1, _message((1, element_type))))))


def _message(*fields):
    """Protocol Buffers' encoding of (field number, integer or bytes) pairs."""
    return b"".join(
        _varint(number << 3) + _varint(value)
        if isinstance(value, int)
        else _varint(number << 3 | 2) + _varint(len(value)) + value
        for number, value in fields
    )


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
