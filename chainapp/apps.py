from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate

from chainapp.events import STARTING_TYPES
from chainapp.finding.text_index import restore_triggers


class ChainappConfig(AppConfig):
    name = "chainapp"

    def ready(self) -> None:
        post_migrate.connect(_add_starting_types, sender=self)
        post_migrate.connect(restore_triggers, sender=self)
        for model in ("Document", "EventRecord"):
            post_delete.connect(_deleted, sender=self.get_model(model))


def _deleted(instance: Any, **_: Any) -> None:
    from chainapp.desk import hooks

    hooks.deleted(instance)


def _add_starting_types(sender: AppConfig, **_: Any) -> None:
    types = sender.get_model("EventType")._default_manager
    if not types.exists():
        for name, parent in STARTING_TYPES.parents.items():
            types.create(name=name, parent=types.filter(name=parent).first())
