"""Retraining the services. Held-out reviews decide the promotion test, and teach the policy about the new model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid4

from chainapp.chain.knowledge import Example, Knowledge, Model
from chainapp.chain.service import Trainable
from chainapp.chain.toolbox import Toolbox
from chainapp.core.progress import Progress, quietly
from chainapp.feedback.replaying import store_replay
from chainapp.feedback.rewards import judge
from chainapp.feedback.service_scores import score
from chainapp.feedback.setup import current_setup
from chainapp.jobs.queue import enqueue
from chainapp.models import Reward, Version
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.memory import example_of
from chainapp.registry.versions import frozen_names, offer
from learning.promotion import PromotionTest, compare

FIRST_AT = 20  # new examples
GROWTH = 0.25  # so that the cost of training, spread over the reviews, stays flat
FEWEST = 4  # new examples, even when training is asked for
MOST = 20_000  # examples
HELD_OUT = 600  # the most
ENOUGH_ALONE = 200  # examples that may replace a model which there is no fair way to compare with


def train_if_due(keys: Sequence[str] = ()) -> None:
    examples = Reward.objects.filter(is_example=True)
    known = min(examples.filter(trained_on=True).count(), MOST)
    if examples.filter(trained_on=False).count() >= max(FIRST_AT, GROWTH * known) and train():
        enqueue("learn")
        enqueue("train_ask")
        enqueue("train_corroborator")


def train(progress: Progress = quietly) -> list[Version]:
    """Train and offer a version of each service that is not frozen, unless there is too little that is new."""
    frozen, knowledge = frozen_names(), current_knowledge()  # once, as a type may be renamed while this runs
    live = Toolbox.installed(knowledge)
    names = [name for name, one in live.items() if isinstance(one, Trainable) and name not in frozen]
    examples = Reward.objects.filter(is_example=True)
    rows = latest_examples()
    new = sorted((row for row in rows if not row.trained_on), key=lambda row: row.draw)
    if not names or len(new) < FEWEST:
        return []
    evaluation = _HeldOutEvaluation(names, {row.pk: example_for(knowledge, row) for row in rows}, knowledge, progress)
    for held_out in _folds(new, len(rows)):
        evaluation.run(held_out)
    versions = []
    for name in progress(names, "Training on every review"):
        promotion = evaluation.result(name)
        # A version that lost is kept as it was tried, in case an admin wants it.
        content = (
            _service(knowledge, name).train(list(evaluation.examples.values()))
            if promotion.passed
            else evaluation.models[name]
        )
        knowledge = _with_model(knowledge, name, content) if promotion.passed else knowledge
        versions.append((name, content, promotion))
    stored = [offer(*version) for version in versions]
    examples.filter(trained_on=False, judged__lte=rows[-1].judged).update(trained_on=True)
    return stored


def latest_examples() -> list[Reward]:
    """The latest reviews that are firm enough to train on, oldest first."""
    examples = Reward.objects.filter(is_example=True).select_related("document")
    return list(examples.order_by("-judged", "-draw")[:MOST])[::-1]


def example_for(knowledge: Knowledge, reward: Reward) -> Example:
    """A review as a training example, with its types under their present names."""
    example = example_of(reward)
    return replace(example, events=knowledge.renamed(example.events))


def _folds(new: list[Reward], total: int) -> list[list[Reward]]:
    """The held-out sets, of new reviews only, as the live models know the rest. A few get 2-fold cross-validation."""
    if total < 4 * FIRST_AT:
        return [new[::2], new[1::2]]
    return [new[: min(len(new) // 2, total // 3, HELD_OUT)]]


class _HeldOutEvaluation:
    def __init__(self, names: list[str], examples: dict[int, Example], live: Knowledge, progress: Progress) -> None:
        self.names, self.examples, self.live, self.progress = names, examples, live, progress
        self.models: dict[str, bytes] = {}
        self._scores: dict[str, list[tuple[float, float, float]]] = defaultdict(list)  # candidate, live, weight
        self._setup = current_setup()

    def run(self, held_out: list[Reward]) -> None:
        kept_back = {row.pk for row in held_out}
        rest = [example for pk, example in self.examples.items() if pk not in kept_back]
        knowledge = self.live
        for name in self.progress(self.names, f"Training without {len(held_out):,} reviews"):
            self.models[name] = _service(knowledge, name).train(rest)
            candidate = _with_model(knowledge, name, self.models[name])
            self._compare(name, Toolbox.installed(candidate), [self.examples[row.pk] for row in held_out])
            knowledge = candidate if self.result(name).passed else knowledge
        toolbox = Toolbox.installed(knowledge)
        for row in self.progress(held_out, "Replaying"):
            if store_replay(row.document, toolbox):
                judge(row.document, self._setup)

    def result(self, name: str) -> PromotionTest:
        if scores := self._scores[name]:
            return compare(*zip(*scores, strict=True))
        note = "The live version had been trained on every held-out review, so the two could not be compared."
        return PromotionTest(len(self.examples) >= ENOUGH_ALONE, note=note)

    def _compare(self, name: str, candidate: Toolbox, examples: list[Example]) -> None:
        pair = candidate, Toolbox.installed(self.live)
        for example in examples:
            # One that only the live version knows would be won by memory.
            if len({_trainable(toolbox, name).has_seen(example.text) for toolbox in pair}) == 1:
                new, old = (score(toolbox, name, example, self._setup.weights) for toolbox in pair)
                self._scores[name].append((new, old, example.weight))


def _with_model(knowledge: Knowledge, name: str, content: bytes) -> Knowledge:
    return replace(knowledge, models={**knowledge.models, name: Model(f"trial-{uuid4().hex[:8]}", lambda: content)})


def _service(knowledge: Knowledge, name: str) -> Trainable:
    return _trainable(Toolbox.installed(knowledge), name)


def _trainable(toolbox: Toolbox, name: str) -> Trainable:
    service = toolbox[name]
    assert isinstance(service, Trainable)
    return service
