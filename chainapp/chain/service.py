"""What a service declares and does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any, ClassVar

from chainapp.chain.knowledge import Example, Knowledge
from chainapp.chain.resource import Resource


class Stage(IntEnum):
    """Chains only move forward through these, which keeps the number of chains worth trying small."""

    READ = 10
    IDENTIFY = 20
    TRANSLATE = 30
    GATE = 40
    FILTER = 50
    EXTRACT = 60
    RE_EXTRACT = 70
    CONSULT = 80
    ENRICH = 90
    FILL = 100  # once the events are final


class Service(ABC):
    """A black box that adds annotations to a resource. Making one is cheap: it loads its data on first use."""

    name: ClassVar[str]
    stage: ClassVar[Stage]
    requires: ClassVar[frozenset[str]] = frozenset({"text"})
    uses: ClassVar[frozenset[str]] = frozenset()  # read when present. Replay reuses a result while these are equal
    provides: ClassVar[frozenset[str]]
    parameters: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # the choices for each, the default first
    remote: ClassVar[bool] = False  # it waits on another machine, so its cost is time on the clock
    release: ClassVar[str] = "1"

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge

    @property
    def version(self) -> str:
        model = self.knowledge.models.get(self.name)
        return f"{self.release}+{model.version}" if model else self.release

    @property
    def price(self) -> float:
        """What one call costs in money."""
        return 0.0

    def missing(self) -> str | None:
        """What has to be installed or configured before it can run, if anything."""
        return None

    def suits(self, resource: Resource) -> bool:
        """Whether a call could help this resource, given that it has what the service requires."""
        return True

    def prepare(self) -> None:  # noqa: B027 (most services have nothing to load)
        """Load data and models. It is called before every run, off the clock, so it must be quick the second time."""

    @abstractmethod
    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        """The new annotations by key. Raises ServiceError if it fails, or UserError if the document is at fault."""


class Trainable(Service):
    """A service whose model, `knowledge.models[name]`, learns from reviews."""

    @abstractmethod
    def train(self, examples: Sequence[Example]) -> bytes:
        """A new model from all of the desk's examples. The same examples give the same model, and never a pickle."""

    def has_seen(self, text: str) -> bool:
        """Whether its model learned from this text, so that a score on it would flatter the service."""
        return False
