"""The two chains that nobody learns."""

from chainapp.chain.episode import STOP, Episode
from chainapp.chain.runner import Choice
from chainapp.chain.service import Stage


def expert(episode: Episode) -> Choice:
    """Read the document, translate it only if the gazetteers cannot read it, extract, and place what was found."""
    offered = [service.name for service in episode.callable_services()]
    wanted = ["normalise", "language", "gazetteer", "translate", "geocode"]
    return Choice(next((name for name in wanted if name in offered), STOP))


def full(episode: Episode) -> Choice:
    """Every service that can help, on all of the text."""
    # A gate and a filter only save work.
    helpful = (service for service in episode.callable_services() if service.stage not in {Stage.GATE, Stage.FILTER})
    return Choice(next((service.name for service in helpful), STOP))
