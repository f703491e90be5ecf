"""The matcher and the agent that the desk runs."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from chainapp.chain.knowledge import Model
from chainapp.incidents.fields import CONTESTED, contested
from chainapp.incidents.matching import Matcher
from chainapp.registry.knowledge import current_knowledge

if TYPE_CHECKING:
    from learning.network import Weights

MATCHER, AGENT = "matcher", "corroborator"  # their names among the versions
_FIELDS = "fields"


def live_matcher() -> Matcher:
    model = current_knowledge().models.get(MATCHER)
    return Matcher.from_bytes(model.read()) if model else Matcher()


def has_agent() -> bool:
    return live_agent() is not None


def live_agent() -> "Weights | None":
    """The live agent's weights, or None until one for today's fields passes the promotion test.

    The confidence rule stands in for it.
    """
    knowledge = current_knowledge()
    if not (model := knowledge.models.get(AGENT)):
        return None
    weights, fields = _agent(model)
    return weights if fields == contested(knowledge.codebook) else None


def agent_bytes(weights: "Weights", fields: Sequence[str]) -> bytes:
    """An agent as it is stored. It has a decision for each field, so it keeps their names."""
    import numpy as np

    from learning.network import to_bytes

    return to_bytes(weights | {_FIELDS: np.array(fields)})


@lru_cache(maxsize=1)
def _agent(model: Model) -> "tuple[Weights, tuple[str, ...]]":
    from learning.network import from_bytes

    weights = from_bytes(model.read())
    fields = tuple(map(str, weights.pop(_FIELDS, CONTESTED)))
    return weights, fields
