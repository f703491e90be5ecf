"""A three-way merge of an event: what a row said before, what it says now, and what analysts have made of it."""

from chainapp.events import Event
from chainapp.events.event import FIELDS


def merged(current: Event, before: Event | None, row: Event) -> Event:
    """The current event with each value that the row gives and has changed. Edits to the others stay."""
    for name in ("type", *FIELDS):
        is_same = before and name not in before.unlabelled and getattr(before, name) == getattr(row, name)
        if name not in row.unlabelled and not is_same:
            evidence = {f"{name}_span": None} if hasattr(current, f"{name}_span") else {}
            current = current.but(
                **{name: getattr(row, name)} | evidence,
                unlabelled=current.unlabelled - {name},
                also=current.also.but(**{name: getattr(row.also, name)}),
            )
    for name, value in row.fields.items():
        if not (before and name in before.fields and before.fields[name] == value):
            current = current.with_field(name, value)
    return current


def without_evidence(event: Event) -> Event:
    """The event as it is kept when its text is replaced."""
    return Event.from_json(_without_spans(event.but(field_spans={}).to_json()))


def _without_spans(data: dict) -> dict:
    def plain(value: object) -> object:
        if isinstance(value, list):
            return list(map(plain, value))
        return _without_spans(value) if isinstance(value, dict) else value

    kept = {key: value for key, value in data.items() if not key.endswith("span")}
    return {key: value if key == "fields" else plain(value) for key, value in kept.items()}
