"""Values that are stored whole, as compressed JSON."""

import zlib
from typing import Self

import msgspec


class Packed(msgspec.Struct, frozen=True):
    def to_bytes(self) -> bytes:
        """Serialise as compressed JSON. Equal values give equal bytes."""
        return zlib.compress(msgspec.json.encode(self, order="sorted"))

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return msgspec.json.decode(zlib.decompress(content), type=cls)
