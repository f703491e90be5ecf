"""The stretches of text that an event rests on."""

from chainapp.events.event import Event, Span


def evidence(event: Event) -> list[tuple[str, Span]]:
    """Each of an event's spans, with the field or the participant's role that it supports."""
    spans = [
        ("type", event.type_span),
        ("date", event.date.span if event.date else None),
        ("place", event.place.span if event.place else None),
        ("killed", event.killed_span),
        ("wounded", event.wounded_span),
        *((participant.role, participant.span) for participant in event.participants),
        *((name, span) for name, found in event.field_spans.items() for span in found),
    ]
    return [(field, span) for field, span in spans if span]
