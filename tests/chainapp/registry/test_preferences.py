from chainapp.chain.episode import Episode
from chainapp.chain.fixed import full
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.extraction.trained.dataset import SAMPLES
from chainapp.feedback.setup import Setup, change_setup
from chainapp.intake.reading import read_sources
from chainapp.registry.knowledge import current_toolbox

DEMO = list(read_sources([SAMPLES.with_name("demo.jsonl")]))[::4]


def extracted(*preferences):
    change_setup(Setup(preferences))
    return [run(Episode(current_toolbox(), Resource(one)), full).resource.events for one in DEMO]


def test_extractors_give_more_or_less_as_the_desk_prefers(db):
    wary, usual, bold = readings = extracted("no_false"), extracted(), extracted("no_misses")
    for documents in zip(*readings, strict=True):
        fewest, some, most = ({event.type for event in events} for events in documents)
        assert fewest <= some <= most
    events = [[event for events in reading for event in events] for reading in (wary, usual, bold)]
    assert len(events[0]) < len(events[1]) < len(events[2])
    named = [sum(len(event.participants) for event in found) / len(found) for found in events]
    assert named[0] < named[1] < named[2]


def test_a_preference_about_cost_leaves_what_an_extractor_says(db):
    assert extracted("speed", "money") == extracted()
