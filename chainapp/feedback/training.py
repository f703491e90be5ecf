"""Retraining the services, and releasing them with a policy that has seen how they do on held-out reviews."""

from collections.abc import Sequence
from dataclasses import replace

from chainapp.chain.fixed import FIELDS, NOVELTY
from chainapp.chain.knowledge import Example, Knowledge
from chainapp.chain.service import Trainable
from chainapp.chain.toolbox import Toolbox
from chainapp.core.progress import Progress, quietly
from chainapp.feedback import novelty
from chainapp.feedback.held_out import HeldOutEvaluation, trainable
from chainapp.feedback.releasing import Candidate, release
from chainapp.feedback.rewards import judge
from chainapp.feedback.setup import current_setup
from chainapp.feedback.updating import latest_replays, propose_policy
from chainapp.jobs.queue import enqueue
from chainapp.models import Document, Reward, Version
from chainapp.registry.knowledge import current_knowledge, with_model
from chainapp.registry.memory import example_of
from chainapp.registry.versions import frozen_names

FIRST_AT = 20  # new examples
GROWTH = 0.25  # so that the cost of training, spread over the reviews, stays flat
NOVEL_GROWTH = 0.05  # for novel examples, which gain nothing from the models until then
FEWEST = 4  # new examples, even when training is asked for
MOST = 20_000  # examples
HELD_OUT = 600  # the most


def train_if_due(keys: Sequence[str] = ()) -> None:
    if _is_due() and train():
        enqueue("learn")
        enqueue("train_ask")
        enqueue("train_corroborator")


def _is_due() -> bool:
    examples = Reward.objects.filter(is_example=True)
    known, new = min(examples.filter(trained_on=True).count(), MOST), examples.filter(trained_on=False)
    count, enough_novel = new.count(), max(FIRST_AT, int(NOVEL_GROWTH * known))
    if count >= max(FIRST_AT, GROWTH * known):
        return True
    latest = new.select_related("document").order_by("-judged")[: 2 * enough_novel]
    return count >= enough_novel and novelty.count_novel([row.document for row in latest]) >= enough_novel


def train(progress: Progress = quietly, afresh: bool = False) -> list[Version]:
    """Train each service that is not frozen, unless there is too little that is new, and release those that pass.

    `afresh` counts every review as new, and tests against the models that Chainapp ships.
    """
    knowledge = current_knowledge()  # once, as a type may be renamed while this runs
    names, rows = _to_train(knowledge), latest_examples()
    new = sorted((row for row in rows if afresh or not row.trained_on), key=lambda row: row.draw)
    if not set(names) - {NOVELTY} or len(new) < FEWEST:
        return []
    if afresh:
        knowledge = replace(knowledge, models={k: model for k, model in knowledge.models.items() if k not in names})
    evaluation = HeldOutEvaluation(names, {row.pk: example_for(knowledge, row) for row in rows}, knowledge, progress)
    for held_out in _folds(new, len(rows)):
        evaluation.run([row.document for row in held_out])
    candidates = []
    for name in progress(names, "Training on every review"):
        # A version that lost is kept as it was tried, in case an admin wants it.
        promotion, content = evaluation.result(name), evaluation.models[name]
        if promotion.passed:
            content = trainable(Toolbox.installed(knowledge), name).train(list(evaluation.examples.values()))
            knowledge = with_model(knowledge, name, content)
        candidates.append(Candidate(name, content, promotion))
    policy = propose_policy(latest_replays(fresh=evaluation.scored), is_rescored=afresh)
    versions = release([*candidates, *filter(None, [policy])], going_live=evaluation.store_replays)
    Reward.objects.filter(is_example=True, trained_on=False, judged__lte=rows[-1].judged).update(trained_on=True)
    setup = current_setup()
    for document in Document.objects.filter(pk__in=evaluation.scored):
        judge(document, setup)
    enqueue("rank")
    return versions


def _to_train(knowledge: Knowledge) -> list[str]:
    """A frozen model keeps its detector, or it would be trusted with documents that it never learned from."""
    frozen = frozen_names() | {FIELDS}  # which has a training of its own
    held = frozen | {NOVELTY} if frozen.intersection(novelty.own_models()) else frozen
    return [
        name for name, one in Toolbox.installed(knowledge).items() if isinstance(one, Trainable) and name not in held
    ]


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
