"""What a desk's model is trained on, and what it starts from."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from chainapp.chain.knowledge import Example, Knowledge
from chainapp.events import Submission
from chainapp.events.document import publication_day
from chainapp.extractor.labels import Labelled
from chainapp.extractor.model import Networks
from chainapp.extractor.page import Setting, page_of
from chainapp.intake.reading import read_sources
from chainapp.text.language import identify

SAMPLES = Path(__file__).parents[1] / "data" / "samples.jsonl"
NOTHING_LEARNED = Networks({}, frozenset())
MOST_CHARACTERS = 6_000_000  # of the latest examples, which bounds the time and memory of training
_MOST_REPEATS = 150


def plan_course(
    examples: Sequence[Example], starter: Networks, knowledge: Knowledge
) -> tuple[list[Labelled], Networks]:
    """Go on from the starter, unless the desk teaches the very documents that the starter learned from.

    The starter knows those by heart, so the second pass would learn to trust the first too much. They are then enough
    to start afresh, with the samples for whatever they do not label.
    """
    documents = labelled(_latest(examples), knowledge)
    if sum(document.fingerprint in starter.seen for document in documents) <= _MOST_REPEATS:
        return documents, starter
    own = {document.fingerprint for document in documents}
    others = [sample for sample in labelled(samples(), knowledge) if sample.fingerprint not in own]
    return [*others, *documents], NOTHING_LEARNED


def samples() -> list[Example]:
    return [example_of(one) for one in read_sources([SAMPLES], labelled=True) if isinstance(one, Submission)]


def example_of(document: Submission) -> Example:
    return Example(str(document.content), document.events or (), document.title, document.published)


def labelled(examples: Iterable[Example], knowledge: Knowledge) -> list[Labelled]:
    return [
        Labelled(example, page, Setting(knowledge, publication_day(example.published), identify(example.text)))
        for example in examples
        if example.weight > 0 and (page := page_of(example.text, example.title)).text.words
    ]


def _latest(examples: Sequence[Example]) -> list[Example]:
    kept, room = [], MOST_CHARACTERS
    for example in reversed(examples):
        if len(example.text) <= room:
            kept.append(example)
            room -= len(example.text)
    return kept[::-1]
