"""Keeping the model of the desk's own fields up with its reviews.

It goes live apart from the extractors and the policy, since it is quick to train and no chain chooses it.
"""

from collections import Counter
from collections.abc import Sequence

from django.db.models import QuerySet

from chainapp.chain.fixed import FIELDS
from chainapp.events import Event
from chainapp.extraction.fields.filling import extracted_fields
from chainapp.extraction.fields.training import labelled_fields, train
from chainapp.feedback.training import MOST, example_for, latest_examples
from chainapp.models import Reward, Version
from chainapp.registry.knowledge import current_toolbox
from chainapp.registry.versions import frozen_names, offer
from chainapp.services.fields import FillFields
from learning.promotion import PromotionTest

GROWTH = 0.1  # in a field's examples, between fits. So each of its first ten counts at once


def train_fields(keys: Sequence[str] = ()) -> Version | None:
    """Fit again the fields whose examples have changed enough."""
    service = current_toolbox().get(FIELDS)
    if not isinstance(service, FillFields) or FIELDS in frozen_names() or not (due := _due(service)):
        return None
    examples = [example_for(service.knowledge, row) for row in latest_examples()]
    content = train(examples, service.knowledge, service.model, due).to_bytes()
    return offer(FIELDS, content, PromotionTest(True, note=f"It learned from the latest reviews of {', '.join(due)}."))


def _due(service: FillFields) -> list[str]:
    knowledge = service.knowledge
    if not (fields := extracted_fields(knowledge.codebook.fields)):
        return []

    def counts(rewards: QuerySet[Reward]) -> Counter[str]:
        rows = rewards.order_by("-judged", "-draw").values_list("event_data", flat=True)[:MOST]
        events = (Event.from_json(data) for row in rows for data in row if data.get("fields"))
        return Counter(labelled_fields(knowledge.renamed(events), knowledge))

    examples = Reward.objects.filter(is_example=True)
    created = Version.objects.filter(name=FIELDS, live=True).values_list("created", flat=True).first()
    total, recent = counts(examples), counts(examples.filter(judged__gt=created) if created else examples.none())
    known = {field.name: service.model.of(field).examples for field in fields}
    return [name for name, count in known.items() if max(abs(total[name] - count), recent[name]) > GROWTH * count]
