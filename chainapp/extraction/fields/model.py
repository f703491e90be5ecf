"""What has been learned of a desk's own fields, and its form in storage: a NumPy archive of plain arrays."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np

from chainapp.errors import ServiceError
from chainapp.events import Field
from chainapp.extraction.fields.history import FieldHistory
from chainapp.extraction.fields.neighbours import NeighbourIndex
from chainapp.extraction.fields.ranker import UNTRAINED, FieldRanker

FORMAT = 1


class LearnedField(NamedTuple):
    kind: str
    examples: int  # the events in which it was labelled
    ranker: FieldRanker
    history: FieldHistory


_UNLEARNED = LearnedField("", 0, UNTRAINED, FieldHistory(np.zeros(0, int), ()))


@dataclass(frozen=True, eq=False)
class FieldModel:
    fields: Mapping[str, LearnedField]  # by the names that they had then
    neighbours: NeighbourIndex

    def of(self, field: Field) -> LearnedField:
        found = (self.fields[name] for name in (field.name, *field.formerly) if name in self.fields)
        return next((learned for learned in found if learned.kind == field.kind), _UNLEARNED)

    def to_bytes(self) -> bytes:
        listed = [(name, one.kind, one.examples, one.history.labels) for name, one in self.fields.items()]
        arrays = {"format": FORMAT, "fields": np.frombuffer(msgspec.json.encode(listed), np.uint8)}
        arrays |= {key: getattr(self.neighbours, key) for key in ("terms", "events", "frequencies")}
        for at, one in enumerate(self.fields.values()):
            arrays[f"{at}.code_gaps"] = np.diff(one.ranker.codes, prepend=0).astype(np.uint32)
            arrays[f"{at}.weights"] = one.ranker.weights.astype(np.float16)
            arrays[f"{at}.events"] = one.history.events.astype(np.int32)
        np.savez_compressed(stream := io.BytesIO(), allow_pickle=False, **arrays)  # type: ignore[arg-type]
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "FieldModel":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            if arrays["format"] > FORMAT:
                raise ServiceError("This model was made by a newer Chainapp. Upgrade, or restore an earlier version.")
            fields = {}
            for at, (name, kind, examples, labels) in enumerate(msgspec.json.decode(arrays["fields"].tobytes())):
                codes = np.cumsum(arrays[f"{at}.code_gaps"], dtype=np.uint32)
                ranker = FieldRanker(codes, arrays[f"{at}.weights"].astype(np.float32))
                fields[name] = LearnedField(kind, examples, ranker, FieldHistory(arrays[f"{at}.events"], labels))
            return cls(fields, NeighbourIndex(arrays["terms"], arrays["events"], arrays["frequencies"]))


NO_REVIEWS = FieldModel({}, NeighbourIndex.of(()))
