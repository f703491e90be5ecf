import re

from chainapp.chain.knowledge import Knowledge, Model
from chainapp.chain.resource import Resource
from chainapp.events import Codebook, Event, Span, Submission, TypeEntry
from chainapp.services.fields import FillFields


def codebook_of(*fields):
    return Codebook((TypeEntry("report"),), fields)


def service_for(codebook, examples=(), trained_under=None, **more):
    content = FillFields(Knowledge.of(trained_under or codebook, **more)).train(examples)
    return FillFields(Knowledge.of(codebook, models={"fields": Model("1", lambda: content)}, **more))


def filled(service, text, events=None, **annotations):
    values = {"text": text, "language": "en", "events": events or (Event("report"),), **annotations}
    resource = Resource(Submission("", text)).annotated(values, "test", "1")
    return service.run(resource).get("events", resource.events)


def bare_events(example):
    """Its events as an extractor would give them: a type, and a trigger in each paragraph."""
    starts = [0, *(gap.end() for gap in re.finditer("\n\n", example.text))]
    spans = (Span.of(example.text, start, start + 1) for start in starts)
    return tuple(Event(event.type, type_span=span) for event, span in zip(example.events, spans, strict=True))
