"""The policy that documents are run with."""

from chainapp.chain.fixed import expert
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.runner import Policy


def live_policy(knowledge: Knowledge) -> tuple[Policy, int]:
    """The `learned` chain, and its version."""
    return expert, 0
