"""The documents that a model is trained on."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

from chainapp.chain.knowledge import Example, Knowledge
from chainapp.core.crashes import left_out_on_crash
from chainapp.events import Submission
from chainapp.events.document import publication_day
from chainapp.extraction.rules.inheritance import under_heirs
from chainapp.extraction.trained.doc import Doc, DocContext
from chainapp.extraction.trained.labels import LabelledDoc, fingerprint
from chainapp.extraction.trained.network import FOLDS
from chainapp.extraction.trained.rules import rules_of
from chainapp.intake.reading import read_sources
from chainapp.nlp.language import identify

SAMPLES = Path(__file__).parents[2] / "data" / "samples.jsonl"
MOST_CHARACTERS = 5_000_000  # of the latest examples, which bounds the time and memory of training
_REHEARSED_A_REVIEW, _MOST_REHEARSED = 7, 200
_OVERRULING = 5  # corrections of a type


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
    documents = labelled(_shipped(), Knowledge())
    return [*documents, *_round_ups(documents)]


def rehearsal(reviews: Sequence[LabelledDoc], knowledge: Knowledge) -> list[LabelledDoc]:
    """Shipped reports of events, in the reviews' languages, to train on beside them against catastrophic forgetting.

    Reviews win, so a report is left out if analysts mostly correct its type, or the desk has its own trigger in it.
    """
    sentences, languages = knowledge.reviewed_sentences(), {one.doc.context.language for one in reviews}
    corrected = Counter(one.extracted for one in sentences if one.extracted != one.settled)
    confirmed = Counter(one.extracted for one in sentences) - corrected
    usable = {name for name in knowledge.types.parents if corrected[name] < max(confirmed[name], _OVERRULING)}
    shuffled = random.Random(0).sample(_shipped(), len(_shipped()))
    renamed = (under_heirs(one, knowledge) for one in shuffled if one.events)
    agreeing = (one for one in renamed if {event.type for event in one.events} <= usable)
    readable = (one for one in agreeing if identify(one.text) in languages)
    drawn = labelled(islice(readable, min(_REHEARSED_A_REVIEW * len(reviews), _MOST_REHEARSED)), knowledge)
    return [document for document in drawn if not any(hit.added for hit in document.doc.hits)]


@cache
def _shipped() -> list[Example]:
    return [example_of(one) for one in read_sources([SAMPLES], labelled=True) if isinstance(one, Submission)]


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
