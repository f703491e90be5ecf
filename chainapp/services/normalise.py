from collections.abc import Mapping
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage


class Normalise(Service):
    """Turns a document's content into text."""

    name = "normalise"
    stage = Stage.READ
    requires = frozenset()
    provides = frozenset({"text"})

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        content = resource.document.content
        return {"text": content if isinstance(content, str) else content.decode()}
