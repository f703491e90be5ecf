"""Small services whose faults are known, so that a test can say what the learner ought to find."""

import json
import re

from chainapp.chain.knowledge import Knowledge
from chainapp.chain.service import Service, Stage, Trainable
from chainapp.chain.toolbox import Toolbox
from chainapp.errors import ServiceError
from chainapp.events import Event, Participant, Span, Submission
from chainapp.services.recall import Recall

NAMES = [first + last for first in ("Al", "Ber", "Cor", "Dun", "El", "Fen", "Gar", "Hal") for last in "aeiouy"]


def event(type_, text, with_victim=True):
    match = re.search(r"[A-Z]\w+(?=\.)", text)
    victim = Participant("victim", match[0], Span.of(text, *match.span()))
    return Event(type_, participants=(victim,) if with_victim else (), confidence=0.8)


def report(number, verb="kidnapped", type_="kidnapping"):
    """Labelled. Each is too unlike the others to be recalled."""
    text = f"Report {number} says that men {verb} {NAMES[number % len(NAMES)]}."
    return Submission(f"report-{number}", text, events=(event(type_, text).but(confidence=None),) if type_ else ())


class Read(Service):
    name, stage, requires, provides = "normalise", Stage.READ, frozenset(), frozenset({"text"})

    def run(self, resource):
        return {"text": resource.document.content}


class Language(Service):
    name, stage, provides = "language", Stage.IDENTIFY, frozenset({"language"})

    def run(self, resource):
        return {"language": "fr" if "enlevé" in resource.text else "en"}


class Gate(Service):
    name, stage, provides = "gate", Stage.GATE, frozenset({"relevance"})

    def run(self, resource):
        return {"relevance": 0.01 if "greeted" in resource.text else 0.9}


class Gazetteer(Service):
    """It calls everything an attack, and finds no one."""

    name, stage, provides = "gazetteer", Stage.EXTRACT, frozenset({"events"})
    parameters = {"verbs": ("all", "none")}

    def run(self, resource, verbs):
        return {"events": (event("attack", resource.text, with_victim=False),) if verbs == "all" else ()}


class Reader(Service):
    """It is right about kidnappings, in English."""

    name, stage, provides = "reader", Stage.EXTRACT, frozenset({"events"})
    broken = False

    def run(self, resource):
        if self.broken:
            raise ServiceError("it is down")
        return {"events": (event("kidnapping", resource.text),) if "kidnapped" in resource.text else ()}


class Pupil(Trainable):
    """It learns which verb goes with which type."""

    name, stage, provides = "pupil", Stage.RE_EXTRACT, frozenset({"events"})

    @property
    def model(self):
        stored = self.knowledge.models.get(self.name)
        return json.loads(stored.read()) if stored else {"verbs": {}, "seen": []}

    def train(self, examples):
        verbs = {one.text.split()[-2]: one.events[0].type for one in examples if one.events}
        return json.dumps({"verbs": verbs, "seen": sorted(one.text for one in examples)}).encode()

    def has_seen(self, text):
        return text in self.model["seen"]

    def run(self, resource):
        type_ = self.model["verbs"].get(resource.text.split()[-2])
        return {"events": (event(type_, resource.text),) if type_ else ()}


FIXED = (Read, Language, Gate, Gazetteer, Reader, Recall)


def toolbox(*more):
    return Toolbox(service(Knowledge()) for service in (*FIXED, *more))
