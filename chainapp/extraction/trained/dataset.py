"""The documents that a model is trained on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from chainapp.chain.knowledge import Example, Knowledge
from chainapp.core.crashes import left_out_on_crash
from chainapp.events import Submission
from chainapp.events.document import publication_day
from chainapp.extraction.trained.doc import Doc, DocContext
from chainapp.extraction.trained.labels import LabelledDoc, fingerprint
from chainapp.extraction.trained.network import FOLDS
from chainapp.extraction.trained.rules import rules_of
from chainapp.intake.reading import read_sources
from chainapp.nlp.language import identify

SAMPLES = Path(__file__).parents[2] / "data" / "samples.jsonl"
MOST_CHARACTERS = 5_000_000  # of the latest examples, which bounds the time and memory of training


def example_of(document: Submission) -> Example:
    return Example(str(document.content), document.events or (), document.title, document.published)


def labelled(examples: Iterable[Example], knowledge: Knowledge) -> list[LabelledDoc]:
    """Tokenise the examples and assign folds, dropping those with no words or no weight."""
    rules, documents = rules_of(knowledge), []
    for example in examples:
        with left_out_on_crash(example.text):
            context = DocContext(rules, publication_day(example.published), identify(example.text))
            doc = Doc.of(example.text, example.title, context)
            _ = doc.hits  # every service will ask for them
            documents.append(LabelledDoc(example, doc, fingerprint(example.text) % FOLDS))
    return [document for document in documents if document.doc.text.words and document.example.weight > 0]


def latest(examples: Sequence[Example]) -> list[Example]:
    kept, room = [], MOST_CHARACTERS
    for example in reversed(examples):
        if len(example.text) <= room:
            kept.append(example)
            room -= len(example.text)
    return kept[::-1]


def samples() -> list[LabelledDoc]:
    """The labelled documents that Chainapp ships, and synthetic round-ups made of them."""
    readings = read_sources([SAMPLES], labelled=True)
    documents = labelled((example_of(one) for one in readings if isinstance(one, Submission)), Knowledge())
    return [*documents, *_round_ups(documents)]


def _round_ups(documents: Sequence[LabelledDoc]) -> Iterator[LabelledDoc]:
    """Data augmentation: join two reports of one type to show what a second event looks like, within one fold."""
    alike = defaultdict(list)
    for document in documents:
        if len(document.events) == 1:
            alike[document.events[0].type, document.doc.context.language, document.fold].append(document)
    for first, second in (pair for group in alike.values() for pair in pairwise(group)):
        undated = (event.but(unlabelled=event.unlabelled | {"date"}) for event in second.events)
        text = f"{first.example.text} {second.example.text}"
        example = replace(first.example, text=text, title="", events=(*first.events, *undated), weight=0.5)
        yield LabelledDoc(example, Doc.of(text, "", first.doc.context), first.fold)
