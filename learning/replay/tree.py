"""What one reviewed document teaches: the tree of chains that it could have taken, and the reward at each end."""

from msgspec import Struct


class Fork(Struct, frozen=True, array_like=True):
    """A point where a chain has a choice."""

    state: str  # the way here, which is the same for every document that gets here
    descriptors: dict[str, float]  # what is known of this document by now
    branches: "dict[str, Fork | int]"  # by action: the next fork, or the number of an end
    advised: str  # the expert's action
    risky: tuple[str, ...] = ()  # actions that the expert allows only on plenty of evidence
    barred: tuple[str, ...] = ()  # actions that the expert never allows


class ReplayTree(Struct, frozen=True, array_like=True):
    group: str  # documents of one group are learned from together, and lend to other groups only a starting point
    tree: Fork | int
    rewards: list[float]  # by the number of the end
    weight: float = 1.0
