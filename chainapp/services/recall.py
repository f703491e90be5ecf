from collections.abc import Mapping
from typing import Any

from chainapp.chain.knowledge import Example, Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.nlp.near_copies import changes
from chainapp.nlp.tokens import analyse


class Recall(Service):
    """Gives a near copy of a reviewed document the events that the analyst settled on."""

    name = "recall"
    stage = Stage.ENRICH
    uses = frozenset({"events", "language", "published"})
    provides = frozenset({"events"})

    def __init__(self, knowledge: Knowledge) -> None:
        super().__init__(knowledge)
        self._last: tuple[object, list[Example]] = (None, [])

    def suits(self, resource: Resource) -> bool:
        return bool(self._originals(resource))

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        from chainapp.chain.label_projection import carried_over

        for original in self._originals(resource):
            if (events := carried_over(original, resource)) is not None:
                return {"events": tuple(events)}
        return {}

    def _originals(self, resource: Resource) -> list[Example]:
        """The reviewed documents that this one nearly copies. Cached for each text, as every step of a chain asks."""
        annotation, (asked, found) = resource.latest("text"), self._last
        if annotation is not asked:
            alike = self.knowledge.reviewed_like(resource.text)
            found = [one for one in alike if changes(analyse(one.text), analyse(resource.text))]
            self._last = annotation, found
        return found
