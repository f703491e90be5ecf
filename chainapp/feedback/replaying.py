"""Replaying stored documents, within a budget."""

import time

from chainapp.chain.policy.replay import replay, start
from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage, Trainable
from chainapp.chain.toolbox import Toolbox
from chainapp.core.environment import option
from chainapp.models import Document, Replay
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.policy import live_policy
from chainapp.registry.rates import Rate, TooOftenError

DAY = 24 * 60 * 60


def store_replay(document: Document, toolbox: Toolbox, may_pay: bool = True) -> Replay | None:
    """Replay the document and store the result in place of any earlier one. None if no chain could be run."""
    policy, version = live_policy(current_knowledge())
    replayed = replay(start(toolbox, document.submission(), _Budget(document.text, may_pay).permits), policy)
    if replayed is None:
        return None
    fields = {"policy_version": version, "content": replayed.to_bytes()}
    return Replay.objects.update_or_create(document=document, defaults=fields)[0]


class _Budget:
    def __init__(self, text: str, may_pay: bool) -> None:
        self._text, self._may_pay = text, may_pay
        self._seconds = option("REPLAY_SECONDS", 20.0)
        self._calls = Rate("remote calls in replays", option("REPLAY_DAILY_CALLS", 50), DAY)
        self._started = time.process_time()

    def permits(self, service: Service, resource: Resource) -> bool:
        if service.stage <= Stage.IDENTIFY:
            return True
        if isinstance(service, Trainable) and service.has_seen(self._text):
            return False
        if service.remote or service.price:
            if not self._may_pay:
                return False
            try:
                self._calls.spend("all")
            except TooOftenError:
                return False
        return time.process_time() - self._started < self._seconds
