"""What the learned chain may do next. It goes by services' stages alone, so a new service needs no edit here."""

from collections.abc import Sequence
from typing import NamedTuple

from chainapp.chain.episode import STOP, Episode, Step, setting
from chainapp.chain.fixed import expert
from chainapp.chain.service import Service, Stage

RECALL = "recall"  # it repeats what analysts said, so it is always worth calling and has nothing to teach
LIKELY = 0.5


class Options(NamedTuple):
    state: str
    actions: tuple[str, ...]
    advised: str  # the expert's choice, or the nearest to it
    risky: tuple[str, ...] = ()  # to be taken only on plenty of evidence
    barred: tuple[str, ...] = ()  # not to be taken by a policy that starts from the expert


def options(episode: Episode) -> Options:
    state = state_after(episode.steps)
    services = [service for service in episode.callable_services() if service.name != RECALL]
    if forced := _forced(episode, services):
        return Options(state, (forced,), forced)
    unread = "events" not in episode.resource
    if unread and (fallbacks := _fallbacks(episode)):
        return Options(state, (STOP, *fallbacks), fallbacks[0], barred=(STOP,))
    if episode.settings and not unread:
        # Another extractor would hide the result that the setting was for.
        services = [service for service in services if not extracts(service)]
    # One setting a chain keeps the tree growing with the sum of the choices, and not with their product.
    settings = [] if episode.settings or not unread else [action for one in services for action in _settings(one)]
    actions = (STOP, *(service.name for service in services), *settings)
    advised = advice if (advice := expert(episode).action) in actions else STOP
    if not unread or advised == STOP:
        return Options(state, actions, advised)
    relevance = episode.resource.relevance
    if relevance is None or relevance >= LIKELY:
        return Options(state, actions, advised, barred=(STOP,))
    return Options(state, actions, advised, risky=(STOP,))


def state_after(steps: Sequence[Step]) -> str:
    return " ".join(step.action + "!" * bool(step.error) for step in steps)


def extracts(service: Service) -> bool:
    return Stage.EXTRACT <= service.stage < Stage.ENRICH


def _forced(episode: Episode, services: list[Service]) -> str | None:
    """Every document is read and identified, since that tells its kind, and a setting is followed by its call."""
    if services and services[0].stage <= Stage.IDENTIFY:
        return services[0].name
    if episode.steps and "=" in (last := episode.steps[-1].action):
        return last.partition(".")[0]
    return None


def _fallbacks(episode: Episode) -> list[str]:
    """Once an extractor has failed, any other may stand in for it, even one from an earlier stage."""
    toolbox, resource, called = episode.toolbox, episode.resource, episode.chain
    if not any(step.error and extracts(toolbox[step.action]) for step in episode.steps):
        return []
    others = (service for name, service in toolbox.items() if extracts(service) and name not in called)
    return [one.name for one in others if all(key in resource for key in one.requires) and one.suits(resource)]


def _settings(service: Service) -> list[str]:
    return [setting(service.name, name, value) for name, values in service.parameters.items() for value in values[1:]]
