"""Numbers that describe a document part of the way through its chain. The learner finds the thresholds that matter."""

from collections.abc import Callable

from chainapp.chain.resource import Resource
from learning.catalogue import Catalogue

SHORT, LONG = 100, 400  # words

DESCRIPTORS: Catalogue[Callable[[Resource], float]] = Catalogue(
    "descriptor",
    "chainapp.descriptors",
    {name: f"{__name__}:{name}" for name in ("words", "relevance", "events", "confidence")},
)


def words(resource: Resource) -> float:
    return len(resource.text.split())


def relevance(resource: Resource) -> float:
    return round(resource.relevance or 0, 4)


def events(resource: Resource) -> float:
    return len(resource.events)


def confidence(resource: Resource) -> float:
    """The confidence of the least certain event."""
    return round(min((event.confidence or 0 for event in resource.events), default=0), 3)


def kind_of(language: str, text: str) -> str:
    """A name for reports to group documents by."""
    length = len(text.split())
    return f"{language or 'unknown'}, {'short' if length < SHORT else 'medium' if length < LONG else 'long'}"
