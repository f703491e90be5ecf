"""The policy that documents are run with."""

from functools import lru_cache

from chainapp.chain.knowledge import Knowledge, Model
from chainapp.chain.policy.learned import LearnedPolicy

POLICY = "policy"  # its name among the versions


def live_policy(knowledge: Knowledge) -> tuple[LearnedPolicy, int]:
    """The `learned` chain, and its version. Version 0 follows the expert."""
    model = knowledge.models.get(POLICY)
    return (_loaded(model), int(model.version)) if model else (LearnedPolicy(), 0)


@lru_cache(maxsize=1)
def _loaded(model: Model) -> LearnedPolicy:
    return LearnedPolicy.from_bytes(model.read())
