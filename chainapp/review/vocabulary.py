"""Making room in the codebook for what labels bring: new types, fields and choices."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from chainapp.errors import UserError
from chainapp.events import Codebook, Event, Field, FieldValue, TypeEntry
from chainapp.events.codebook_file import checked
from chainapp.events.comparison import items_of
from chainapp.events.field_inference import inferred_field
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.codebook import amend

_SHOWN = 8  # names in one note


def admit(events: Sequence[Event], texts: Sequence[str] = ()) -> tuple[list[Event], list[str]]:
    """The labels as they are to be stored, and notes on what the codebook gained. `texts` are their documents'."""
    notes = make_room(events, texts)
    codebook = current_knowledge().codebook
    return [fitted(event, codebook) for event in events], notes


def make_room(events: Sequence[Event], texts: Sequence[str] = ()) -> list[str]:
    """Add the types, fields and choices that the labels have and the codebook lacks, and say which."""
    codebook = current_knowledge().codebook
    extended, notes = _extended(codebook, events, texts)
    if extended != codebook:
        amend(lambda stored: _extended(stored, events, texts)[0])
    return notes


def fitted(event: Event, codebook: Codebook) -> Event:
    """A label in the codebook's names, with its values checked. Raises UserError."""
    event = codebook.updated(event)
    if event.type not in codebook.taxonomy.parents:
        _with_type(codebook, event.type)  # to say why it has no room
    for name, value in event.fields.items():
        try:
            if field := codebook.field(name):
                field.checked(value, any_choice=not codebook.uses(name))
            elif value is not None:
                checked(codebook.but(fields=(*codebook.fields, Field(name, "text"))))  # likewise
        except ValueError as error:
            raise UserError(f"One of its events is wrong: {error}.") from None
    return event


def _extended(codebook: Codebook, events: Sequence[Event], texts: Sequence[str]) -> tuple[Codebook, list[str]]:
    examples: dict[str, list[tuple[FieldValue, str]]] = defaultdict(list)
    events, notes = list(map(codebook.updated, events)), []
    for event, text in zip(events, texts or [""] * len(events), strict=True):
        for name, value in event.fields.items():
            if value is not None:
                examples[name].append((value, text))
    # What cannot be added is reported by `fitted`, for each document that has it.
    known = codebook.taxonomy.parents
    for name in sorted({event.type for event in events} - known.keys()):
        with suppress(UserError):
            codebook = _with_type(codebook, name)
    if types := [entry.name for entry in codebook.types if entry.name not in known]:
        notes.append(f"New types: {_listed(types)}.")
    for name, given in examples.items():
        with suppress(UserError):
            codebook, note = _with_room_for(codebook, name, given)
            notes += filter(None, [note])
    return codebook, notes


def _with_type(codebook: Codebook, name: str) -> Codebook:
    entry = next((entry for entry in codebook.retired_types if entry.name == name), TypeEntry(name))
    return checked(codebook.but(types=(*codebook.types, entry)))


def _with_room_for(codebook: Codebook, name: str, examples: list[tuple[FieldValue, str]]) -> tuple[Codebook, str]:
    if not (field := codebook.field(name)):
        field = inferred_field(name, examples)
        return checked(codebook.but(fields=(*codebook.fields, field))), f"New field: {name} ({field.kind})."
    if not codebook.uses(field.name):
        return codebook, f"The field “{name}” is retired. Its values are kept, and teach nothing."
    given = {str(item).casefold(): str(item) for value, _ in examples[::-1] for item in items_of(value)}
    if field.kind != "choice" or not (new := sorted(set(given.values()).difference(field.choices))):
        return codebook, ""
    fields = tuple(one.but(choices=(*one.choices, *new)) if one is field else one for one in codebook.fields)
    return checked(codebook.but(fields=fields)), f"New choices of {name}: {_listed(new)}."


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_SHOWN]) + (f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else "")
