"""A service's networks, and their form in storage: a NumPy archive of plain arrays."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from chainapp.chain.knowledge import Model
from chainapp.errors import ServiceError
from chainapp.extraction.trained.labels import fingerprint
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.neural.tuned import Tuned

FORMAT = 2  # which added `triggers` and `tuned` to format 1
STARTERS = Path(__file__).parents[2] / "data" / "starter"
_STEP = 0.02  # to which linear weights are rounded, so that they compress well
_LAYERS = ("hidden", "hidden_bias", "final", "bias")


@dataclass(frozen=True, eq=False)
class Networks:
    by_name: Mapping[str, Network]
    seen: frozenset[int]  # the fingerprints of the texts that they learned from
    languages: frozenset[str]  # in which they had enough examples
    triggers: frozenset[str] = frozenset()  # the desk's own phrases, of which they had enough examples
    tuned: Tuned | None = None
    groups: frozenset[str] = frozenset()  # the `name_key` of each group of which they had enough examples
    types: frozenset[str] = frozenset()  # those that were extracted, rightly or not, from enough of their examples
    has_one_type_each: bool = False  # whether the desk's reviews next to never give a document two types

    def has_seen(self, text: str) -> bool:
        return fingerprint(text) in self.seen

    def to_bytes(self) -> bytes:
        arrays = {"format": FORMAT, "names": list(self.by_name), "seen": np.array(sorted(self.seen), np.uint32)}
        arrays |= {
            "languages": sorted(self.languages),
            "triggers": sorted(self.triggers),
            "groups": sorted(self.groups),
            "types": sorted(self.types),
            "has_one_type_each": self.has_one_type_each,
        }
        for name, network in self.by_name.items():
            arrays[f"{name}.outputs"] = network.outputs
            arrays[f"{name}.key_gaps"] = np.diff(network.keys, prepend=0).astype(np.uint32)
            arrays[f"{name}.linear"] = np.round(network.linear / _STEP).clip(-127, 127).astype(np.int8)
            arrays |= {f"{name}.{layer}": getattr(network, layer).astype(np.float16) for layer in _LAYERS}
        arrays |= self.tuned.to_arrays() if self.tuned else {}
        stream = io.BytesIO()
        np.savez_compressed(stream, allow_pickle=False, **arrays)  # type: ignore[arg-type]
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Networks":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            if arrays["format"] > FORMAT:
                raise ServiceError("This model was made by a newer Chainapp. Upgrade, or restore an earlier version.")
            by_name = {
                name: Network(
                    tuple(arrays[f"{name}.outputs"].tolist()),
                    np.cumsum(arrays[f"{name}.key_gaps"], dtype=np.uint32),
                    arrays[f"{name}.linear"] * np.float32(_STEP),
                    *(arrays[f"{name}.{layer}"].astype(np.float32) for layer in _LAYERS),
                )
                for name in arrays["names"].tolist()
            }
            seen, languages = (frozenset(arrays[name].tolist()) for name in ("seen", "languages"))
            triggers, groups, types = (frozenset(map(str, arrays.get(k, ()))) for k in ("triggers", "groups", "types"))
            tuned, has_one_type_each = Tuned.from_arrays(arrays), bool(arrays.get("has_one_type_each", False))
            return cls(by_name, seen, languages, triggers, tuned, groups, types, has_one_type_each)


NOTHING_LEARNED = Networks({}, frozenset(), frozenset())


@cache
def starter(service: str) -> Networks:
    return Networks.from_bytes((STARTERS / f"{service}.npz").read_bytes())


@lru_cache(maxsize=8)
def loaded(model: Model) -> Networks:
    return Networks.from_bytes(model.read())
