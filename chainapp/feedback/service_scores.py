"""How well one trained service does on one reviewed document, for the promotion test."""

from functools import partial
from statistics import fmean

from chainapp.chain.fixed import NOVELTY, first_of
from chainapp.chain.knowledge import Example
from chainapp.chain.policy.options import ENDINGS
from chainapp.chain.policy.replay import start
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.service import Stage
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Submission
from chainapp.events.comparison import spelling_key
from chainapp.registry.edit_cost import edit_cost
from chainapp.registry.preferences import Preferences

READING_ALL = 0.3  # what a filter that keeps all of the text loses, against 1 for dropping every labelled name


def score(toolbox: Toolbox, name: str, example: Example, preferences: Preferences) -> float:
    """Score a service by what it provides: the quality of events, 1 - the Brier score, or what passages keep."""
    around = {one.name for one in toolbox.values() if not Stage.IDENTIFY < one.stage < Stage.ENRICH and not one.remote}
    chain = [other for other in toolbox if other in {name, *around} - {NOVELTY, *ENDINGS}]
    document = Submission("", example.text, title=example.title, published=example.published)
    resource = run(start(toolbox, document), partial(first_of, chain)).resource
    provides = toolbox[name].provides
    if "events" in provides:
        return preferences.quality(edit_cost(resource.events, example.events))
    if "relevance" in provides:
        return 1 - ((resource.relevance or 0) - bool(example.events)) ** 2
    return _kept(resource, example) if "passages" in provides else 0


def _kept(resource: Resource, example: Example) -> float:
    passages = " ".join(span.text for span in resource.passages)
    kept = spelling_key(passages)
    participants = (one for event in example.events for one in event.participants)
    found = [any(spelling_key(name) in kept for name in (one.name, *one.aliases)) for one in participants]
    return fmean(found or [1]) - READING_ALL * len(passages) / max(len(resource.text), 1)
