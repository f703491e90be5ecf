"""The matcher and the agent that the desk runs."""

from functools import lru_cache
from typing import TYPE_CHECKING

from chainapp.chain.knowledge import Model
from chainapp.incidents.matching import Matcher
from chainapp.registry.knowledge import current_knowledge

if TYPE_CHECKING:
    from learning.network import Weights

MATCHER, AGENT = "matcher", "corroborator"  # their names among the versions


def live_matcher() -> Matcher:
    model = current_knowledge().models.get(MATCHER)
    return Matcher.from_bytes(model.read()) if model else Matcher()


def has_agent() -> bool:
    return AGENT in current_knowledge().models


def live_agent() -> "Weights | None":
    """The live agent's weights, or None until one passes the promotion test. The confidence rule stands in for it."""
    model = current_knowledge().models.get(AGENT)
    return _weights(model) if model else None


@lru_cache(maxsize=1)
def _weights(model: Model) -> "Weights":
    from learning.network import from_bytes

    return from_bytes(model.read())
