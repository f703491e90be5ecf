"""Learning again from every review, on a desk whose models came without a novelty detector."""

from collections.abc import Sequence

from django.db import transaction

from chainapp.feedback import novelty
from chainapp.feedback.rewards import learn_from_review
from chainapp.feedback.setup import current_setup
from chainapp.feedback.training import MOST, train
from chainapp.feedback.updating import update_policy
from chainapp.models import Document, Reward


def relearn(keys: Sequence[str] = ()) -> None:
    novelty.keep_up()
    setup = current_setup()
    for pk in list(Reward.objects.order_by("-judged", "-draw").values_list("pk", flat=True)[:MOST])[::-1]:
        with transaction.atomic():
            if document := Document.objects.filter(pk=pk).first():
                learn_from_review(document, setup)
    if novelty.own_models():
        train(afresh=True)
    update_policy(is_rescored=True)
