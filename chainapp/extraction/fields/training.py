"""Learning a desk's own fields from its reviews, one ranker for each field."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chainapp.chain.knowledge import Example, Knowledge
from chainapp.core.crashes import left_out_on_crash
from chainapp.events import Event, Field, FieldValue
from chainapp.events.comparison import items_of, name_key
from chainapp.extraction.fields import actors, choices, names, numbers
from chainapp.extraction.fields.candidates import Candidates
from chainapp.extraction.fields.decoding import key_of
from chainapp.extraction.fields.filling import FieldFiller, extracted_fields
from chainapp.extraction.fields.history import FieldHistory
from chainapp.extraction.fields.model import NO_REVIEWS, FieldModel, LearnedField
from chainapp.extraction.fields.neighbours import NeighbourIndex
from chainapp.extraction.fields.ranker import UNTRAINED, WRONG, FieldExample, fit
from chainapp.extraction.fields.scopes import Scope, scopes_of
from chainapp.extraction.trained.dataset import latest
from chainapp.extraction.trained.doc import Doc, DocContext
from chainapp.extraction.trained.features import Ints
from chainapp.extraction.trained.rules import rules_of
from chainapp.nlp.language import identify

MOST_EVENTS, MOST_WITH_NAMES = 5000, 2000  # the latest for each field, which bounds the memory of training
L2 = {"number": numbers.L2, "names": names.L2, "actor": actors.L2, "choice": choices.L2, "flag": choices.L2}
_IGNORED = -3  # a candidate that is neither right nor wrong


class _ReviewedEvent(NamedTuple):
    scope: Scope
    document: int
    weight: float


def labelled_fields(events: Iterable[Event], knowledge: Knowledge) -> Iterator[str]:
    """The name of each field that the events teach, once for each event."""
    for event in events:
        fields = extracted_fields(knowledge.codebook.fields_of(event.type))
        yield from (field.name for field in fields if field.name in event.fields)


def train(
    examples: Sequence[Example], knowledge: Knowledge, earlier: FieldModel = NO_REVIEWS, due: Collection[str] = ()
) -> FieldModel:
    """Fit the fields that are `due`. Any other keeps its ranker from the earlier model, if it has one there."""
    counts = Counter(labelled_fields((event for example in examples for event in example.events), knowledge))
    reviewed = list(_reviewed_events(examples, knowledge))
    rows = {field: _labelled(field, reviewed, knowledge) for field in extracted_fields(knowledge.codebook.fields)}
    learned = {
        field.name: LearnedField(str(field.kind), counts[field.name], UNTRAINED, _history(field, its, reviewed))
        for field, its in rows.items()
    }
    has_votes = any(one.history.labels for one in learned.values())
    neighbours = NeighbourIndex.of([one.scope for one in reviewed] if has_votes else [])
    filler = FieldFiller(knowledge, FieldModel(learned, neighbours))
    documents = np.array([one.document for one in reviewed])

    def field_examples(field: Field) -> Iterator[FieldExample]:
        for scope, document, weight in (reviewed[row] for row in rows[field]):
            with left_out_on_crash(scope.text.raw):
                similarities = neighbours.similarities(scope)
                similarities[documents[: len(similarities)] == document] = -1  # leave-one-out
                found = filler.candidates(field, scope, scope.event, similarities)
                answers = _answers(field, found, scope)
                # A value that is not on offer says nothing of those that are, and does not make "unknown" right.
                if len(found) and ((answers >= 0).any() or scope.event.fields[field.name] is None):
                    yield FieldExample.of(found, answers, weight, field.is_list)

    def fitted(field: Field) -> LearnedField:
        kept, history = earlier.of(field), learned[field.name].history
        # Weights go by the names of choices and actors, so a renaming needs new ones.
        if field.name not in due and kept.examples and set(kept.history.labels) <= set(history.labels):
            return kept._replace(history=history)
        return learned[field.name]._replace(ranker=fit(field_examples(field), L2[str(field.kind)]))

    return FieldModel({field.name: fitted(field) for field in rows}, neighbours)


def _reviewed_events(examples: Sequence[Example], knowledge: Knowledge) -> Iterator[_ReviewedEvent]:
    teaching = [one for one in examples if one.weight > 0 and any(labelled_fields(one.events, knowledge))]
    for number, example in enumerate(latest(teaching)):
        with left_out_on_crash(example.text):
            context = DocContext(rules_of(knowledge), None, identify(example.text))
            doc = Doc.of(example.text, example.title, context)
            for scope in scopes_of(doc, example.events) if doc.text.words else ():
                yield _ReviewedEvent(scope, number, example.weight)


def _labelled(field: Field, reviewed: Sequence[_ReviewedEvent], knowledge: Knowledge) -> list[int]:
    events = [one.scope.event for one in reviewed]
    types = {name for name in {event.type for event in events} if field in knowledge.codebook.fields_of(name)}
    rows = [row for row, event in enumerate(events) if field.name in event.fields and event.type in types]
    return rows[-(MOST_WITH_NAMES if field.kind == "names" else MOST_EVENTS) :]


def _history(field: Field, rows: Sequence[int], reviewed: Sequence[_ReviewedEvent]) -> FieldHistory:
    pairs = [
        (row, str(item))
        for row in (rows if field.kind in ("choice", "flag", "actor") else ())
        for item in items_of(reviewed[row].scope.event.fields[field.name]) or ("",)
    ]
    return FieldHistory(np.array([row for row, _ in pairs], int), [label for _, label in pairs])


def _answers(field: Field, found: Candidates, scope: Scope) -> Ints:
    """For each candidate, which of the label's items it gives."""
    items, also = items_of(scope.event.fields[field.name]), scope.event.also.fields.get(field.name, ())
    keys = [key_of(field, value) for value in found.values]
    number_of = {
        key_of(field, other): _IGNORED if field.is_list or not items else 0 for other in also if other is not None
    }
    for number, item in enumerate(items):
        number_of[key_of(field, _offered_part(item, keys) if field.kind == "names" else item)] = number
    return np.array([number_of.get(key, WRONG) for key in keys], int)


def _offered_part(name: FieldValue, keys: Sequence[object]) -> str:
    """The name or, where it is longer than any phrase on offer, the longest run of its words that is one."""
    words, offered = name_key(str(name)).split()[:30], set(keys)
    runs = (words[at : at + size] for size in range(len(words), 0, -1) for at in range(len(words) - size + 1))
    return next((part for part in map(" ".join, runs) if part in offered), str(name))
