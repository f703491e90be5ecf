"""Replaying stored documents, within a budget."""

import time

from chainapp.chain.policy.replay import Replayed, replay, start
from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage, Trainable
from chainapp.chain.toolbox import Toolbox
from chainapp.core.environment import option
from chainapp.models import Document, Replay
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.registry.policy import live_policy
from chainapp.registry.rates import Rate, TooOftenError

DAY = 24 * 60 * 60


def store_replay(document: Document, may_pay: bool = True) -> None:
    if replayed := replay_of(document, current_toolbox(), may_pay):
        save_replay(document.pk, replayed)


def replay_of(document: Document, toolbox: Toolbox, may_pay: bool = True) -> Replayed | None:
    """None if no chain could be run."""
    episode = start(toolbox, document.submission(), _Budget(document.text, may_pay).permits)
    return replay(episode, live_policy(current_knowledge())[0])


def save_replay(document: int, replayed: Replayed) -> None:
    fields = {"policy_version": live_policy(current_knowledge())[1], "content": replayed.to_bytes()}
    Replay.objects.update_or_create(document_id=document, defaults=fields)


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
        # A desk's own model is not called on a novel document, so a bad result there must not count against it.
        if resource.is_novel and service.name in service.knowledge.models:
            return False
        if service.remote or service.price:
            if not self._may_pay:
                return False
            try:
                self._calls.spend("all")
            except TooOftenError:
                return False
        return time.process_time() - self._started < self._seconds
