from collections.abc import Mapping
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.nlp.language import identify


class Language(Service):
    """Identifies the language of the text."""

    name = "language"
    stage = Stage.IDENTIFY
    provides = frozenset({"language"})

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        return {"language": identify(resource.text)}
