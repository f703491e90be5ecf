"""Labelled documents with every service's output cached, and the services that read them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

from benchmarks.analyst import Analyst
from benchmarks.corpora import examples
from chainapp.chain.episode import Episode
from chainapp.chain.fixed import expert, first_of
from chainapp.chain.knowledge import Knowledge, Model
from chainapp.chain.policy.options import extracts
from chainapp.chain.policy.replay import Replayed, replay, start
from chainapp.chain.resource import Resource
from chainapp.chain.runner import Policy, run
from chainapp.chain.service import Service, Stage, Trainable
from chainapp.chain.toolbox import Toolbox
from chainapp.errors import ServiceError
from chainapp.events import STARTING_TYPES, Event, Submission
from chainapp.feedback.learners import Setup
from chainapp.feedback.scored_replay import ScoredReplay, outcome
from chainapp.registry.verdict import Verdict
from learning.replay.tree import ReplayTree

SETUP = Setup()
# Two depend on what a machine has installed, and the third would take documents out of the learner's hands.
LEFT_OUT = ("neural", "translate", "novelty", "fields")


def trained_toolbox(documents: Sequence[Submission]) -> Toolbox:
    """The default services, trained afresh so that the documents which are reviewed are new to them."""
    knowledge = Knowledge()
    for name, service in Toolbox.installed(knowledge).items():
        if isinstance(service, Trainable) and name not in LEFT_OUT:
            content = type(service)(knowledge).train(examples(documents))
            knowledge = replace(knowledge, models={**knowledge.models, name: Model("1", partial(bytes, content))})
    return Toolbox(one for one in Toolbox.installed(knowledge).values() if one.name not in LEFT_OUT and not one.remote)


def sabotaged(toolbox: Toolbox, name: str, answer: tuple[Event, ...] | None) -> Toolbox:
    """The toolbox, with one extractor that raises an error or, worse, gives every document the same answer."""

    def fail(self: Service, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if answer:
            return {"events": answer}
        raise ServiceError("It is down.")

    service = toolbox[name]
    broken = type("Broken", (type(service),), {"run": fail})(service.knowledge)
    return Toolbox(broken if one is service else one for one in toolbox.values())


class ReplayedDocument:
    def __init__(self, toolbox: Toolbox, document: Submission) -> None:
        self.document, self.labels = document, document.events or ()
        self.start = start(toolbox, document)
        self.to_tree = cache(self._to_tree)
        self._picks: dict[object, Verdict | None] = {}

    def under(self, toolbox: Toolbox) -> "ReplayedDocument":
        """The same document, with the calls of the services that have not changed."""
        other = ReplayedDocument(toolbox, self.document)
        kept = {key: call for key, call in self.start.calls.items() if toolbox[key[0]] is self.start.toolbox[key[0]]}
        other.start.calls.update(kept)
        return other

    @cached_property
    def replayed(self) -> Replayed:
        replayed = replay(self.start, expert)
        assert replayed is not None
        return replayed

    @cached_property
    def truth(self) -> ReplayTree:
        """The replay, scored against the labels themselves."""
        return ScoredReplay.of(self.replayed, self.labels, (), SETUP, STARTING_TYPES).to_tree(SETUP, 1)

    def reward_of(self, policy: Policy) -> float:
        episode = run(self.start, policy)
        events = episode.resource.events
        quality = SETUP.quality(events, self.labels, (), STARTING_TYPES)
        return SETUP.weights.reward(outcome(quality, len(events), len(self.labels), episode.elapsed_ms, 0))

    @cached_property
    def corrected(self) -> Verdict | None:
        """The verdict after correcting. It is the same whatever was shown, so one review serves every learner."""
        return Analyst().correct(run(self.start, expert), self.labels)

    def picked(self, policy: Policy) -> Verdict | None:
        shown = run(self.start, policy)
        other = self._second_reading(shown)
        if (key := (shown.resource.events, other.resource.events)) not in self._picks:
            self._picks[key] = Analyst().pick(shown, other, self.labels)
        return self._picks[key]

    def _second_reading(self, shown: Episode) -> Episode:
        """The alternative that the document page offers: the last extractor other than the one shown."""
        toolbox = shown.toolbox
        used = [name for name in shown.chain if name in toolbox and extracts(toolbox[name])][-1:]
        other = [name for name, service in toolbox.items() if extracts(service) and name not in used][-1]
        around = [name for name, one in toolbox.items() if not Stage.IDENTIFY < one.stage < Stage.ENRICH]
        return run(self.start, partial(first_of, [name for name in toolbox if name in (other, *around)]))

    def _to_tree(self, verdict: Verdict) -> ReplayTree:
        scored = ScoredReplay.of(self.replayed, verdict.events, verdict.unjudged, SETUP, STARTING_TYPES)
        return scored.to_tree(SETUP, verdict.weight)
