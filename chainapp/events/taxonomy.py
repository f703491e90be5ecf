"""The tree of event types."""

from collections.abc import Mapping
from dataclasses import dataclass

_ATTACKS = ("bombing", "shooting", "shelling", "assassination", "kidnapping", "arson")
_OTHERS = (
    *("clash", "robbery", "riot", "protest", "strike", "arrest"),
    *("trafficking", "fire", "accident", "epidemic", "natural disaster"),
)


@dataclass(frozen=True)
class Taxonomy:
    parents: Mapping[str, str | None]

    def lineage(self, name: str) -> tuple[str, ...]:
        """The type, then its ancestors. A type that is not in the tree stands alone."""
        line = [name]
        while (parent := self.parents.get(line[-1])) and parent not in line:
            line.append(parent)
        return tuple(line)

    def family(self, name: str) -> set[str]:
        """The type and all below it."""
        return {name} | {other for other in self.parents if name in self.lineage(other)}


STARTING_TYPES = Taxonomy({"attack": None, **dict.fromkeys(_ATTACKS, "attack"), **dict.fromkeys(_OTHERS)})
