"""Making a policy and its models live together, or none of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.db import transaction

from chainapp.feedback.shadow import shadow_test
from chainapp.models import Version
from chainapp.registry.knowledge import current_knowledge, with_model
from chainapp.registry.versions import offer
from learning.promotion import PromotionTest


class Candidate(NamedTuple):
    name: str
    content: bytes
    promotion: PromotionTest  # on held-out reviews


def release(candidates: Sequence[Candidate], going_live: Callable[[], None] = lambda: None) -> list[Version]:
    """Store the candidates. Those that passed on held-out reviews go live if they pass the shadow test as a whole.

    `going_live` is called in the transaction that makes them live.
    """
    knowledge = live = current_knowledge()
    for name, content, promotion in candidates:
        knowledge = with_model(knowledge, name, content) if promotion.passed else knowledge
    if knowledge is live:
        return [offer(*candidate) for candidate in candidates]
    samples, objection = shadow_test(knowledge)
    with transaction.atomic():
        if not objection:
            going_live()
        return [
            offer(name, content, test._replace(passed=not objection, note=objection or test.note), samples)
            if test.passed
            else offer(name, content, test)
            for name, content, test in candidates
        ]
