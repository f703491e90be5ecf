from chainapp.chain.episode import Episode
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Submission
from chainapp.services.gazetteer import Gazetteer
from chainapp.services.geocode import Geocode
from chainapp.services.language import Language

FRIDAY = "2024-05-17"


def toolbox_of(knowledge):
    return Toolbox(service(knowledge) for service in (Language, Gazetteer, Geocode))


FRESH = toolbox_of(Knowledge())


def extract(text, published=FRIDAY, toolbox=FRESH, settings=(), title=""):
    document = Submission("report", text, title=title, published=published)
    episode = Episode(toolbox, Resource(document).annotated({"text": text}, "normalise", "1"))
    for action in ("language", *settings, "gazetteer", "geocode"):
        episode = episode.after(action)
    return episode.resource.events
