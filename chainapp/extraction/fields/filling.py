"""Filling in the desk's own fields of a document's events."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from chainapp.chain.knowledge import Knowledge
from chainapp.events import Event, Field
from chainapp.events.comparison import items_of
from chainapp.extraction.fields import names, numbers
from chainapp.extraction.fields.actors import ActorIndex, ActorOptions
from chainapp.extraction.fields.candidates import Candidates
from chainapp.extraction.fields.choices import ChoiceOptions
from chainapp.extraction.fields.decoding import decode
from chainapp.extraction.fields.model import FieldModel
from chainapp.extraction.fields.ranker import UNTRAINED
from chainapp.extraction.fields.scopes import Scope, scopes_of
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.features import Floats

_LARGEST_TOLL = 2_000_000_000


def extracted_fields(fields: Sequence[Field]) -> list[Field]:
    return [field for field in fields if not field.is_built_in and field.kind != "text"]


class FieldFiller:
    def __init__(self, knowledge: Knowledge, model: FieldModel) -> None:
        self.codebook, self.register, self.model = knowledge.codebook, knowledge.actors, model

    def prepare(self) -> None:
        _ = self._choices, self._actors

    def filled(self, doc: Doc, events: Sequence[Event], threshold: float, by_rules: bool = False) -> list[Event]:
        """The events with a value, or unknown, in each field that they lack. A value needs that probability."""
        scopes = scopes_of(doc, events)
        if by_rules:
            scopes = [replace(scope, event=self._with_tolls(scope, threshold)) for scope in scopes]
        return [self._filled(scope, threshold) for scope in scopes]

    def candidates(self, field: Field, scope: Scope, event: Event, similarities: Floats) -> Candidates:
        """`event` has the values of the fields before this one."""
        kindred = [other for other in self.codebook.fields_of(event.type) if other.kind == field.kind]
        if field.kind == "number":
            return numbers.candidates(scope, field, [other for other in kindred if other is not field])
        earlier = [event.fields.get(other.name) for other in kindred[: kindred.index(field)]]
        if field.kind == "names":
            return names.candidates(scope, field, (str(name) for value in earlier for name in items_of(value)))
        if field.kind == "actor":
            return self._actors[field.name].candidates(scope, similarities, [str(name or "") for name in earlier])
        return self._choices[field.name].candidates(scope, similarities)

    def _filled(self, scope: Scope, threshold: float) -> Event:
        event, similarities = scope.event, self.model.neighbours.similarities(scope)
        for field in extracted_fields(self.codebook.fields_of(event.type)):
            if field.name in event.fields:
                continue
            found = self.candidates(field, scope, event, similarities)
            chosen, near = decode(field, found, self.model.of(field).ranker.logits(found), threshold)
            mentions = filter(None, (found.mentions[row] for row in chosen))
            spans = (scope.doc.citable(scope.text.span(tokens.start, tokens.stop)) for tokens in mentions)
            try:
                event = field.set_in(event, [found.values[row] for row in chosen], filter(None, spans))
            except ValueError:  # a "name" too long to store
                event = event.with_field(field.name, None)
            if near:
                runners_up = {**event.runners_up.fields, field.name: tuple(near)}
                event = event.but(runners_up=event.runners_up.but(fields=runners_up))
        return event

    def _with_tolls(self, scope: Scope, threshold: float) -> Event:
        """The event with its unknown tolls read as any number is, where the codebook describes them.

        The rules read only near a trigger, and a report with figures of the desk's own often gives them further off.
        """
        event = scope.event
        figures = [field for field in self.codebook.fields_of(event.type) if field.kind == "number"]
        for field in figures if extracted_fields(figures) else ():
            if field.is_built_in and field.description and field.value_in(event) is None:
                found = self.candidates(field, scope, event, np.zeros(0))
                for row in decode(field, found, UNTRAINED.logits(found), threshold).chosen:
                    count, tokens = found.values[row], found.mentions[row]
                    if tokens and isinstance(count, int) and count <= _LARGEST_TOLL:
                        span = scope.doc.citable(scope.text.span(tokens.start, tokens.stop))
                        event = event.but(**{field.name: count, f"{field.name}_span": span})
        return event

    @cached_property
    def _choices(self) -> dict[str, ChoiceOptions]:
        fields = (field for field in self.codebook.own_fields if field.kind in ("choice", "flag"))
        return {field.name: ChoiceOptions(field, self.model.of(field).history) for field in fields}

    @cached_property
    def _actors(self) -> dict[str, ActorOptions]:
        histories = {field: self.model.of(field).history for field in self.codebook.own_fields if field.kind == "actor"}
        actors = ActorIndex(self.register, [*histories.values()])
        return {field.name: ActorOptions(field, history, actors) for field, history in histories.items()}
