"""The learned chain's action mask. It goes by services' stages alone, so a new service needs no edit here."""

from typing import NamedTuple

from chainapp.chain.episode import STOP, Episode, setting
from chainapp.chain.fixed import FIELDS, NOVELTY, expert
from chainapp.chain.service import Service, Stage

PRECEDENT, RECALL = "precedent", "recall"  # they repeat what analysts said
ENDINGS = PRECEDENT, RECALL, FIELDS  # called at the end of any chain that they suit, and so never a choice
LIKELY = 0.5


class Options(NamedTuple):
    state: str
    actions: tuple[str, ...]
    advised: str  # the expert's choice, or the nearest to it
    risky: tuple[str, ...] = ()  # to be taken only on plenty of evidence
    barred: tuple[str, ...] = ()  # not to be taken by a policy that starts from the expert


def options(episode: Episode) -> Options:
    resource, state = episode.resource, _state(episode)
    services = [service for service in episode.callable_services() if service.name not in ENDINGS]
    if forced := _forced(episode, services):
        return Options(state, (forced,), forced)
    unread = "events" not in resource
    if unread and (fallbacks := _fallbacks(episode)):
        return Options(state, (STOP, *fallbacks), fallbacks[0], barred=(STOP,))
    services = [one for one in _useful(episode, services) if not _awaits_passages(one, episode)]
    # One setting a chain keeps the tree growing with the sum of the choices, and not with their product.
    settings = [action for one in services for action in _settings(one)] if unread and not episode.settings else []
    actions = (STOP, *(service.name for service in services), *settings)
    advised = STOP if (advised := expert(episode).action) in ENDINGS else advised
    if advised not in actions or (advised == STOP and unread and "passages" in resource):
        extractors = sorted(filter(extracts, services), key=lambda service: not _rereads_passages(service))
        advised = extractors[0].name if extractors else STOP
    if not unread or advised == STOP:
        return Options(state, actions, advised)
    if resource.relevance is None or resource.relevance >= LIKELY:
        return Options(state, actions, advised, barred=(STOP,))
    return Options(state, actions, advised, risky=(STOP,))


def ending(episode: Episode) -> str:
    """The next action of a chain that has chosen to stop: each ending that has something to add, and then the stop."""
    return next((service.name for service in episode.callable_services() if service.name in ENDINGS), STOP)


def extracts(service: Service) -> bool:
    return Stage.EXTRACT <= service.stage < Stage.ENRICH


def _state(episode: Episode) -> str:
    """The actions so far. "!" marks a call that failed, and "∅" an extraction that has found nothing.

    `novelty` is left out, so that what was learned before it had a model still holds.
    """
    way = " ".join(step.action + "!" * bool(step.error) for step in episode.steps if step.action != NOVELTY)
    return way + "∅" * ("events" in episode.resource and not episode.resource.events)


def _useful(episode: Episode, services: list[Service]) -> list[Service]:
    """The services, less the extractors that would waste an earlier step."""
    if "events" in episode.resource:
        # Another one would hide the result that a setting was for.
        return [service for service in services if not (episode.settings and extracts(service))]
    readers = [service for service in services if "passages" in service.requires | service.uses]
    if "passages" in episode.resource and readers:
        # An extractor that ignores the passages stays on offer, so that a filter never commits a chain to a paid call.
        return [service for service in services if service in readers or (extracts(service) and not service.parameters)]
    return [service for service in services if readers or "passages" not in service.provides]


def _rereads_passages(service: Service) -> bool:
    return service.stage == Stage.RE_EXTRACT and "passages" in service.uses


def _awaits_passages(service: Service, episode: Episode) -> bool:
    """Whether a second extractor has to wait for a filter.

    A second reading costs several times as much on all of the text, for a gain too small for reviews to measure.
    """
    filters = (one for one in episode.toolbox.values() if "passages" in one.provides and one.suits(episode.resource))
    return _rereads_passages(service) and "passages" not in episode.resource and any(filters)


def _forced(episode: Episode, services: list[Service]) -> str | None:
    """The only action allowed, if there is no choice.

    Every document is read and identified, since that tells its kind, and a setting is followed by its call.
    """
    if services and services[0].stage <= Stage.IDENTIFY:
        return services[0].name
    if episode.steps and "=" in (last := episode.steps[-1].action):
        return last.partition(".")[0]
    return None


def _fallbacks(episode: Episode) -> list[str]:
    """The extractors that may stand in for one that has failed, even those of an earlier stage."""
    toolbox, resource, called = episode.toolbox, episode.resource, episode.chain
    if not any(step.error and extracts(toolbox[step.action]) for step in episode.steps):
        return []
    others = (service for name, service in toolbox.items() if extracts(service) and name not in called)
    return [one.name for one in others if all(key in resource for key in one.requires) and one.suits(resource)]


def _settings(service: Service) -> list[str]:
    return [setting(service.name, name, value) for name, values in service.parameters.items() for value in values[1:]]
