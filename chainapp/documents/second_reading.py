"""Another extractor's reading of a document, for an analyst to pick between."""

from functools import partial

from chainapp.chain.episode import Episode
from chainapp.chain.fixed import first_of
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.service import Stage
from chainapp.documents.processing import extraction_of
from chainapp.events.document import PLAIN_TEXT
from chainapp.models import Document, Extraction
from chainapp.registry.knowledge import current_toolbox


def second_reading(document: Document) -> Extraction | None:
    """Another extractor's events for the document, if there is one. They are extracted when first asked for."""
    first = Extraction.objects.filter(run__document=document, shown=True).select_related("run").order_by("pk").last()
    if first is None:
        return None
    if stored := first.run.extractions.filter(shown=False).first():
        return stored
    toolbox = current_toolbox()
    # Not the original: its spans have to index the text that the analyst has in front of them.
    resource = Resource(document.submission().but(content=document.text, media_type=PLAIN_TEXT))
    for name, service in reversed(list(toolbox.items())):
        if Stage.EXTRACT <= service.stage < Stage.CONSULT and not service.remote and name != first.service:
            episode = run(Episode(toolbox, resource), partial(first_of, ["normalise", "language", name, "geocode"]))
            if "events" in episode.resource:
                extraction = extraction_of(episode, first.run, shown=False)
                extraction.save()
                return extraction
    return None
