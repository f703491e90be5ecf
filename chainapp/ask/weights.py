"""The live versions of the two agents."""

from collections.abc import Callable

from chainapp.registry.knowledge import current_knowledge
from learning.network import Weights, from_bytes

ASKER, WALKER = "asker", "walker"


def live_weights(name: str, untrained: Callable[[], Weights]) -> Weights:
    """A fresh copy of an agent's live weights, or of its initial ones, which may be trained further."""
    model = current_knowledge().models.get(name)
    return from_bytes(model.read()) if model else untrained()
