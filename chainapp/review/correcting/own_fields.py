"""One of the desk's own fields, set from what an analyst typed, picked or selected."""

from collections.abc import Sequence

from chainapp.errors import UserError
from chainapp.events import Event, Field, FieldValue, Span
from chainapp.events.comparison import items_of, same_item, spelling_key
from chainapp.registry import actors
from chainapp.review.correcting.source import SourceText
from chainapp.review.correcting.typed import completes, is_unknown, typed_number

_MOST_NAMED = 8  # choices, in a message


def with_entered(event: Event, field: Field, entered: Sequence[tuple[str, Span | None]], source: SourceText) -> Event:
    """The event with the field replaced. Each entry is some words, with their span if they were selected."""
    before = items_of(field.value_in(event))
    lines = [(_item(field, words, span, before, source), span) for words, span in entered]
    items = tuple(dict.fromkeys(item for item, _ in lines if item is not None))
    selected = [span for item, span in lines if span and item is not None]
    if items == before and not selected and field.name in event.fields:
        return event
    unselected = [item for item in items if item not in before and not any(span for one, span in lines if one == item)]
    located = [span for item in unselected if (span := source.locate_item(field, item))]
    spans = dict.fromkeys([*_kept_spans(event, field, items, selected), *selected, *located])
    try:
        return event.with_field(field.name, field.checked(items, any_choice=True), spans if items else ())
    except ValueError as error:
        raise UserError(f"{error}.") from error


def choices_like(field: Field, typed: str) -> list[str]:
    """The choice that is spelled so, or else those with a word that starts so."""
    names = {**field.former_choices, **{choice: choice for choice in field.choices}}
    if typed in names:
        return [names[typed]]
    key = spelling_key(typed)
    same = dict.fromkeys(choice for name, choice in names.items() if spelling_key(name) == key)
    return list(same) or [choice for choice in field.choices if key and completes(choice, typed)]


def _item(
    field: Field, words: str, span: Span | None, before: tuple[FieldValue, ...], source: SourceText
) -> FieldValue | None:
    unchanged = [item for item in before if field.words(item).split() == words.split()]
    if unchanged or not words:
        return next(iter(unchanged), None)
    if field.kind == "choice":
        return _choice(field, words, before if span else ())
    if field.kind == "flag" and span:
        return before[0] if before else True
    if field.kind != "text" and not span and is_unknown(words):
        return None
    if field.kind == "number":
        return source.number_in(span) if span else typed_number(words, field.unit)
    if field.kind == "actor" and (actor := actors.find(words)):
        return actor.name
    try:
        return field.checked(words) if field.kind == "flag" else words
    except ValueError as error:
        raise UserError(f"{error}.") from error


def _choice(field: Field, words: str, supported: tuple[FieldValue, ...]) -> FieldValue | None:
    """The one choice that the words name. Selected words that name none are evidence for the `supported` one."""
    matches = choices_like(field, words)
    if is_unknown(words) and not any(spelling_key(match) == spelling_key(words) for match in matches):
        return None
    if len(matches) == 1:
        return matches[0]
    if supported:
        return supported[-1]
    some = matches or field.choices
    raise UserError(f"Choose one of these: {', '.join(some[:_MOST_NAMED])}{'…' if len(some) > _MOST_NAMED else '.'}")


def _kept_spans(event: Event, field: Field, items: tuple[FieldValue, ...], selected: list[Span]) -> list[Span]:
    """The evidence that still holds. Once a list loses an item, that is only what words one of the others."""
    if not field.is_list:
        return []
    spans = event.field_spans.get(field.name, ())
    kept = [span for span in spans if not any(same_item(span.text, other.text) for other in selected)]
    if set(items_of(field.value_in(event))) <= set(items):
        return kept
    return [span for span in kept if any(same_item(span.text, item) for item in items)]
