"""Reading and changing how the desk learns."""

from django.db import transaction

from chainapp.feedback.learners import Setup
from chainapp.jobs.queue import enqueue
from chainapp.models import LearningSetup
from chainapp.registry.knowledge import knowledge_changed

__all__ = ["Setup", "change_setup", "current_setup"]


def current_setup() -> Setup:
    row = LearningSetup.current()
    return Setup(tuple(row.preferences), row.learner, row.reward)


@transaction.atomic
def change_setup(setup: Setup) -> None:
    """Store a new setup. Past reviews are scored again in the background, and the policy follows."""
    fields = {"preferences": list(setup.preferences), "learner": setup.learner, "reward": setup.reward}
    LearningSetup.objects.update_or_create(pk=1, defaults=fields)
    knowledge_changed()
    enqueue("rebuild")
