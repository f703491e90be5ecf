"""The two chains that nobody learns."""

from collections.abc import Sequence

from chainapp.chain.episode import STOP, Episode
from chainapp.chain.runner import Choice
from chainapp.chain.service import Stage

NOVELTY, FIELDS = "novelty", "fields"


def expert(episode: Episode) -> Choice:
    """Read the document, translate it only if the gazetteers cannot read it, extract, and complete the events."""
    if "events" in episode.resource:
        return first_of(["geocode", FIELDS], episode)
    # The trained extractor is the last resort, for a language that only the desk's own examples cover.
    return first_of(["normalise", "language", "gazetteer", "translate", "trained"], episode)


def full(episode: Episode) -> Choice:
    """Every service that can help, on all of the text."""
    # A gate and a filter only save work, and novelty only informs a choice.
    helpful = (service for service in episode.callable_services() if service.stage not in {Stage.GATE, Stage.FILTER})
    return Choice(next((service.name for service in helpful if service.name != NOVELTY), STOP))


def first_of(wanted: Sequence[str], episode: Episode) -> Choice:
    """The first of these services that can be called now."""
    offered = {service.name for service in episode.callable_services()}
    return Choice(next((name for name in wanted if name in offered), STOP))
