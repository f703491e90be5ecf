"""Taking a deleted document out of the trained models, which only training them again can do."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from chainapp.chain.service import Trainable
from chainapp.feedback.training import FEWEST, example_for, latest_examples
from chainapp.jobs.queue import enqueue
from chainapp.models import Version
from chainapp.registry.knowledge import current_toolbox
from chainapp.registry.versions import freeze, frozen_names, offer, restore
from learning.promotion import PromotionTest

_UNTESTED = PromotionTest(
    True, note="It was trained again without a deleted document, and replaced the version that had it."
)


def forget(keys: Sequence[str]) -> None:
    """Replace or delete the versions that may have learned from a deleted document.

    Each key is when a deleted document was first reviewed. Any version made since may have learned from it.
    """
    since = min(map(datetime.fromisoformat, keys))
    toolbox = current_toolbox()
    for name in (*(name for name, one in toolbox.items() if isinstance(one, Trainable)), *toolbox.missing):
        if suspects := list(Version.objects.filter(name=name, created__gte=since)):
            successor = _succeed(name) if any(version.live for version in suspects) else 0
            Version.objects.filter(pk__in=[version.pk for version in suspects]).exclude(number=successor).delete()
    enqueue("learn")


def _succeed(name: str) -> int:
    """Train a successor and make it live, returning its number. The live version serves until then.

    With too few reviews left, or on a host that cannot run the service, it is the one that Chainapp ships.
    """
    service, rows = current_toolbox().get(name), latest_examples()  # with the earlier services' new models
    content = None
    if isinstance(service, Trainable) and len(rows) >= FEWEST:
        content = service.train([example_for(service.knowledge, row) for row in rows])
    with transaction.atomic():
        was_frozen = name in frozen_names()
        number = 0 if content is None else offer(name, content, _UNTESTED).number
        restore(name, number)
        freeze(name, was_frozen)
    return number
