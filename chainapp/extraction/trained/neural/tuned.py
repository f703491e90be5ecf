"""A transformer that was fine-tuned on a desk's reviews. It gives the first pass a second opinion."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from chainapp.events import ROLES
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import Floats, Ints
from chainapp.extraction.trained.first_pass import Opinion, Opinions
from chainapp.extraction.trained.neural.runtime import WordPieces, session
from chainapp.extraction.trained.neural.windows import Batch, windows
from chainapp.extraction.trained.phrases import CandidateSpans


@dataclass(frozen=True, eq=False)
class Tuned:
    graph: bytes  # ONNX
    tokenizer: str  # JSON
    type_trust: Floats  # the share that it has in the log-odds of each of the first pass's types
    role_trust: Floats

    @cached_property
    def runtime(self) -> tuple[WordPieces, Any]:
        return WordPieces(self.tokenizer), session(self.graph)

    def opinions(self, doc: Doc, sentences: Ints, phrases: CandidateSpans) -> Opinions:
        """The transformer's logits for sentence types and phrase roles, NaN outside the `sentences`."""
        splitter, transformer = self.runtime
        types = np.full((len(doc.text.sentences), len(self.type_trust)), np.nan, np.float32)
        roles = np.full((len(phrases), len(ROLES)), np.nan, np.float32)
        # One at a time, since the rounding to bytes of one window's numbers would depend on the others in its batch.
        for window in windows(doc, sentences, phrases, splitter):
            types[window.sentences], roles[window.phrases] = transformer.run(None, Batch.of([window])._asdict())
        return Opinions(Opinion(types, self.type_trust), Opinion(roles, self.role_trust))

    def to_arrays(self) -> dict[str, Any]:
        return {
            "tuned.graph": np.frombuffer(self.graph, np.uint8),
            "tuned.tokenizer": np.frombuffer(self.tokenizer.encode(), np.uint8),
            "tuned.type_trust": self.type_trust,
            "tuned.role_trust": self.role_trust,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self | None:
        if "tuned.graph" not in arrays:
            return None
        graph, tokenizer = (arrays[f"tuned.{name}"].tobytes() for name in ("graph", "tokenizer"))
        return cls(graph, tokenizer.decode(), arrays["tuned.type_trust"], arrays["tuned.role_trust"])
