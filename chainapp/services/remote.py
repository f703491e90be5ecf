from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.errors import ServiceError
from chainapp.events.document import PLAIN_TEXT
from chainapp.extraction.remote.endpoint import Endpoint
from chainapp.extraction.remote.grounding import grounded


class Remote(Service):
    """Sends the resource as XML to an extractor elsewhere, which answers with an `events` annotation added."""

    name = "remote"
    stage = Stage.CONSULT
    uses = frozenset({"title", "published", "language", "relevance", "passages", "events"})
    provides = frozenset({"events"})
    remote = True

    @cached_property
    def endpoint(self) -> Endpoint:
        return Endpoint.configured("REMOTE")

    def missing(self) -> str | None:
        return None if self.endpoint.url else "To use an extractor of your own, set CHAINAPP_REMOTE_URL."

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        from chainapp.chain.xml import from_xml, to_xml

        # The file's text stands in for the file, which may be large and may hold more than it shows.
        document = resource.document.but(content=resource.every("text")[0].value, media_type=PLAIN_TEXT)
        sent = to_xml(replace(resource, document=document))
        try:
            reply = from_xml(self.endpoint.post(sent, "application/xml"))
        except ValueError as error:
            raise ServiceError(f"The service's reply is malformed: {str(error)[:200]}.") from None
        earlier = from_xml(sent).every("events")
        added = [annotation for annotation in reply.every("events") if annotation not in earlier]
        if not added:
            raise ServiceError("The service's reply adds no `events` annotation.")
        return {"events": grounded(added[-1].value, resource, self.knowledge)}
