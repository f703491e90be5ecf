"""Running one document under every chain that the policy could choose."""

import logging
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from chainapp.chain.episode import STOP, Episode, Step
from chainapp.chain.fixed import expert
from chainapp.chain.policy.descriptors import DESCRIPTORS
from chainapp.chain.policy.options import ENDINGS, RECALL, ending, options
from chainapp.chain.resource import Resource
from chainapp.chain.runner import Choice, Policy, run
from chainapp.chain.service import Service, Stage
from chainapp.chain.toolbox import Toolbox
from chainapp.core.serialization import Packed
from chainapp.events import Event, Submission
from learning.replay.tree import Fork

logger = logging.getLogger(__name__)

Permit = Callable[[Service, Resource], bool]


class End(msgspec.Struct, frozen=True, array_like=True):
    chain: str
    extraction: int  # its events, as an index into `Replayed.extractions`
    cpu_ms: float
    wait_ms: float
    price: float


class Replayed(Packed, frozen=True):
    """What every chain said and cost. It is kept, so that a changed verdict is scored without running anything."""

    language: str
    tree: Fork | int
    ends: list[End]
    extractions: list[tuple[Event, ...]] = msgspec.field(name="readings")  # its name in stored replays
    expert: int | None  # the end of the expert chain, if it could be run
    live: int | None  # and that of the policy which was live
    format: int = 1


class NotPermittedError(Exception):
    pass


@dataclass(frozen=True)
class CachedEpisode(Episode):
    """An episode that memoises each service's calls by input, and charges every chain what the call cost."""

    permit: Permit = lambda service, resource: True
    calls: dict[tuple[Any, ...], tuple[Mapping[str, Any], Step]] = field(default_factory=dict)

    def call(self, service: Service, step: Step) -> tuple[Mapping[str, Any], Step]:
        inputs = (self.resource.get(key) for key in sorted(service.requires | service.uses))
        key = (service.name, *self.parameters_of(service).values(), *map(_hashable, inputs))
        if key not in self.calls:
            if service.name not in ENDINGS and not self.permit(service, self.resource):
                raise NotPermittedError
            self.calls[key] = self.call_afresh(service, step)
        values, first = self.calls[key]
        return values, first.but(state=step.state, probability=step.probability)

    def call_afresh(self, service: Service, step: Step) -> tuple[Mapping[str, Any], Step]:
        """Call the service, bypassing the cache.

        A crash counts as a failed call: one bad document must not end a `teach`, or cost a review its reward.
        """
        try:
            return super().call(service, step)
        except Exception as error:
            logger.warning("%s crashed in a replay of %s: %r", service.name, self.resource.document.id, error)
            return {}, step.but(error=repr(error))


def start(toolbox: Toolbox, document: Submission, permit: Permit = CachedEpisode.permit) -> CachedEpisode:
    """The first state of a replay. It has no `recall`, which would hand every chain the answer."""
    services = Toolbox(service for service in toolbox.values() if service.name != RECALL)
    return CachedEpisode(services, Resource(document.but(events=None)), permit=permit)


def replay(episode: CachedEpisode, live: Policy) -> Replayed | None:
    """Run every chain, depth first, except those that need a call which is not permitted. None if none is left."""
    _share_costs(episode)
    explorer = _Explorer()
    # These two go first, so that a tight budget is spent on them.
    expert_end, live_end = (explorer.follow(episode, policy) for policy in (expert, live))
    if (tree := explorer.explore(episode)) is None:
        return None
    return Replayed(explorer.language, tree, explorer.ends, list(explorer.extractions), expert_end, live_end)


def _share_costs(episode: CachedEpisode) -> None:
    """Charge every chain for the work that services share.

    Services share work such as tokenising, and whichever was called first would pay for it in every chain. A gate is
    cheap, so it is called twice beforehand, and every chain is charged what the first call did on top.
    """
    while (services := episode.callable_services()) and services[0].stage <= Stage.IDENTIFY:
        episode = episode.after(services[0].name)
    gates = [one for one in services if one.stage == Stage.GATE and not one.remote and not one.price]
    if gates and episode.calls:
        cold, warm = (episode.call_afresh(gates[0], Step(gates[0].name))[1].cpu_ms for _ in range(2))
        key, (values, step) = next(iter(episode.calls.items()))
        episode.calls[key] = values, step.but(cpu_ms=step.cpu_ms + max(cold - warm, 0))


class _Explorer:
    def __init__(self) -> None:
        self.language = ""
        self.ends: list[End] = []
        self.extractions: dict[tuple[Event, ...], int] = {}
        self._descriptors = dict(DESCRIPTORS)

    def follow(self, episode: Episode, policy: Policy) -> int | None:
        try:
            return self._end(run(episode, policy))
        except NotPermittedError:
            return None

    def explore(self, episode: Episode) -> Fork | int | None:
        offer = options(episode)
        branches = {action: tree for action in offer.actions if (tree := self._branch(episode, action)) is not None}
        safe = [action for action in branches if action not in (*offer.barred, *offer.risky)]
        if not safe:
            return None
        if len(branches) == 1:
            return branches[safe[0]]
        descriptors = {name: describe(episode.resource) for name, describe in self._descriptors.items()}
        advised = offer.advised if offer.advised in branches else safe[0]
        return Fork(
            offer.state, {k: v for k, v in descriptors.items() if v}, branches, advised, offer.risky, offer.barred
        )

    def _branch(self, episode: Episode, action: str) -> Fork | int | None:
        try:
            following = run(episode, lambda last: Choice(ending(last))) if action == STOP else episode.after(action)
        except NotPermittedError:
            return None
        return self._end(following) if action == STOP else self.explore(following)

    def _end(self, episode: Episode) -> int:
        self.language = episode.resource.original_language
        extraction = self.extractions.setdefault(tuple(episode.resource.events), len(self.extractions))
        costs = (
            round(sum(getattr(step, cost) for step in episode.steps), 6) for cost in ("cpu_ms", "wait_ms", "price")
        )
        self.ends.append(End(" ".join(episode.chain), extraction, *costs))
        return len(self.ends) - 1


def _hashable(value: object) -> Hashable:
    """A cache key for an annotation. One that cannot be hashed goes by its id; the cache keeps it alive."""
    try:
        hash(value)
    except TypeError:
        return id(value)
    return value
