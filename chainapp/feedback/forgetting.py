"""Taking a deleted document out of the trained models, which only training them again can do."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from chainapp.chain.service import Trainable
from chainapp.desk.knowledge import current_toolbox
from chainapp.feedback.memory import example_of
from chainapp.feedback.training import FEWEST, latest_examples
from chainapp.feedback.versions import freeze, frozen_names, offer, restore
from chainapp.models import Version
from learning.gate import Trial

_UNGATED = Trial(True, note="It was trained again without a deleted document, and replaced the version that had it.")


def forget(keys: Sequence[str]) -> None:
    """Each key is when a deleted document was first reviewed. Any version made since may have learned from it."""
    since = min(map(datetime.fromisoformat, keys))
    for name in list(current_toolbox()):
        service = current_toolbox()[name]  # with the earlier services' new models
        suspects = list(Version.objects.filter(name=name, created__gte=since))
        if isinstance(service, Trainable) and suspects:
            successor = _succeed(service) if any(version.live for version in suspects) else 0
            Version.objects.filter(pk__in=[version.pk for version in suspects]).exclude(number=successor).delete()


def _succeed(service: Trainable) -> int:
    """The live version serves until this one is ready. With too few reviews left, it is the one that Chainapp ships."""
    examples = [example_of(row) for row in latest_examples()]
    content = service.train(examples) if len(examples) >= FEWEST else None
    with transaction.atomic():
        was_frozen = service.name in frozen_names()
        number = 0 if content is None else offer(service.name, content, _UNGATED).number
        restore(service.name, number)
        freeze(service.name, was_frozen)
    return number
