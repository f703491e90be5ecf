from collections.abc import Mapping
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.intake.articles import article_of


class Normalise(Service):
    """Turns a document's content into text, with the title and publication date that a file gives.

    `unread` names any parts of the file that could not be read.
    """

    name = "normalise"
    stage = Stage.READ
    requires = frozenset()
    provides = frozenset({"text", "title", "published", "unread"})

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        return {key: value for key, value in article_of(resource.document)._asdict().items() if value}
