from typing import Any

from django.apps import AppConfig
from django.apps import apps as installed
from django.apps.registry import Apps
from django.db.models.signals import post_delete, post_migrate

from chainapp.events import STARTING_TYPES
from chainapp.search.text_index import restore_triggers


class ChainappConfig(AppConfig):
    name = "chainapp"

    def ready(self) -> None:
        from chainapp.documents import hooks
        from chainapp.search.exports.signals import incidents_needed

        incidents_needed.connect(_seat_events)
        hooks.events_committed.connect(_settle_incidents)
        post_migrate.connect(_add_starting_types, sender=self)
        post_migrate.connect(restore_triggers, sender=self)
        for model in ("Document", "EventRecord"):
            post_delete.connect(hooks.deleted, sender=self.get_model(model))


def _settle_incidents(documents: set[int], **_: Any) -> None:
    from chainapp.incidents.settling import settle_if_grouped  # `extract` has no time to import it

    settle_if_grouped(documents)


def _seat_events(documents: list[int], **_: Any) -> None:
    from chainapp.incidents.settling import settle

    settle(documents)


def _add_starting_types(sender: AppConfig, apps: Apps | None = None, **_: Any) -> None:
    # `apps` has the models as far as they were migrated, which for a restored backup is not all the way.
    try:
        types = (apps or installed).get_model(sender.label, "EventType")._base_manager
    except LookupError:
        return
    if not types.exists():
        for name, parent in STARTING_TYPES.parents.items():
            types.create(name=name, parent=types.filter(name=parent).first())
