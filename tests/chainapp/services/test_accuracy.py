"""Floors on accuracy, to catch a change that harms extraction while every function still does what its test says.

The shipped texts and labels are short and model-written, so these scores are far above those on real news.

- The starter model learned from all of samples.jsonl, so it is scored on demo.jsonl, which it has not seen.
- Training is scored on samples that it is not given, and starts from nothing instead of from the starter.
- The rules, which `trained` also reads, were developed on the samples and had three faults fixed on the demo.

Each floor is about three points below the score when it was set, since arithmetic differs between processors.
"""

import random
from collections import Counter
from importlib.resources import files

import pytest

from benchmarks import corpora
from benchmarks.rules import FIELDS, tally
from chainapp.chain.episode import Episode
from chainapp.chain.knowledge import Knowledge, Model
from chainapp.chain.resource import Resource
from chainapp.chain.toolbox import Toolbox
from chainapp.extraction.trained.dataset import labelled
from chainapp.extraction.trained.model import NOTHING_LEARNED
from chainapp.services.trained import Trained

SEED = 0


def shipped(name):
    return corpora.read_labelled(files("chainapp") / "data" / name)


def scores(extractor, documents, knowledge):
    """Percentages: F1 for finding events and their participants, and each field's accuracy on the events found."""
    toolbox, counts = Toolbox.installed(knowledge), Counter()
    for document in documents:
        episode = Episode(toolbox, Resource(document.but(events=None)))
        for service in ("normalise", "language", extractor, "geocode"):
            episode = episode.after(service)
        counts += tally(episode.resource.events, document.events)
    shares = {
        "events": 2 * counts["pairs"] / (counts["found"] + counts["wanted"]),
        "participants": 2 * counts["shared"] / (counts["said"] + counts["meant"]),
        **{field: counts[field] / counts["pairs"] for field in FIELDS},
    }
    return {name: round(100 * share, 1) for name, share in shares.items()}


def assert_reaches(floors, found):
    assert {name: found[name] for name, floor in floors.items() if found[name] < floor} == {}


@pytest.mark.parametrize(
    ("extractor", "floors"),
    [
        (
            "gazetteer",
            {"events": 93, "participants": 77, "type": 94, "date": 94, "place": 93, "killed": 96, "wounded": 89},
        ),
        (
            "trained",
            {"events": 93, "participants": 81, "type": 94, "date": 94, "place": 94, "killed": 96, "wounded": 89},
        ),
    ],
)
def test_a_fresh_install_reads_the_demo(extractor, floors):
    demo, starter = shipped("demo.jsonl"), Trained(Knowledge())
    assert not any(starter.has_seen(example.text) for example in corpora.examples(demo))
    assert_reaches(floors, scores(extractor, demo, Knowledge()))


def test_a_model_trained_from_nothing_reads_samples_that_it_has_not_seen():
    drawn = random.Random(SEED).sample(shipped("samples.jsonl"), 500)
    training, held_out = drawn[:300], drawn[300:]
    documents = labelled(corpora.examples(training), Knowledge())
    content = Trained(Knowledge()).taught(documents, NOTHING_LEARNED).to_bytes()
    knowledge = Knowledge(models={"trained": Model("from-nothing", lambda: content)})
    floors = {"events": 95, "participants": 72, "type": 96, "date": 97, "place": 96, "killed": 93, "wounded": 95}
    assert_reaches(floors, scores("trained", held_out, knowledge))
