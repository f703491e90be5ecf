"""Labelled events, as files and programs give them."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any

import msgspec

from chainapp.errors import UserError
from chainapp.events import Answers, DateRange, Event, Participant, Place
from chainapp.events.field import BUILT_IN
from chainapp.intake.text import one_line, storable

_PARTS: dict[str, type[msgspec.Struct]] = {
    "date": DateRange,
    "place": Place,
    "participants": Participant,
    "also": Answers,
    "runners_up": Answers,
}
_OF_AN_EXPORT = ("reviewed", "status")  # they repeat what the document's own `reviewed` says


def labels_of(events: object, drop_reversed_dates: bool = False) -> tuple[Event, ...]:
    if not isinstance(events, list) or not all(isinstance(event, dict) for event in events):
        raise UserError("Its events must be a list of objects.")
    try:
        tidy = (_storable_json(_tidied(_with_every_key(event))) for event in events)
        return tuple(map(Event.from_json, map(_without_reversed_dates, tidy) if drop_reversed_dates else tidy))
    except (ValueError, RecursionError) as error:
        raise UserError(f"One of its events is wrong: {error}.") from None


def _with_every_key(event: dict[str, Any]) -> dict[str, Any]:
    """Move each key that an event has no place for under `fields`, where the codebook takes it or refuses it."""
    given = event.get("fields") or {}
    if not isinstance(given, dict):
        raise ValueError('"fields" must be an object')
    known = (*Event.__struct_fields__, *(_OF_AN_EXPORT if "reviewed" in event else ()))
    strays = [(key, value) for key, value in event.items() if key not in known]
    fields = {}
    for key, value in (*given.items(), *strays, *_inner_strays(event).items()):
        if (name := one_line(key)) in fields:
            raise ValueError(f"it has “{name}” twice")
        if name.lower() in BUILT_IN:
            where = 'among "participants"' if BUILT_IN[name.lower()] == "names" else f'as "{name.lower()}"'
            raise ValueError(f'“{name}” is built in. Give it {where}, beside "type"')
        fields[name] = _field_value(value)
    return {key: value for key, value in event.items() if key in known} | {"fields": fields}


def _inner_strays(event: dict[str, Any]) -> dict[str, str]:
    """The unknown keys of its parts, as text under such names as "place.district"."""
    strays = defaultdict[str, list[str]](list)
    for key, form in _PARTS.items():
        parts = event[key] if isinstance(event.get(key), list) else [event.get(key)]
        for part in (part for part in parts if isinstance(part, dict)):
            for inner in sorted(part.keys() - set(form.__struct_fields__)):
                value = _field_value(part[inner])
                strays[f"{key}.{inner}"] += value if isinstance(value, list) else [] if value is None else [str(value)]
    return {name: "; ".join(values) for name, values in strays.items()}


def _field_value(value: Any) -> Any:
    """What no field can hold is kept as JSON text. Blank, an empty list and NaN are unknown."""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return [str(item) for item in map(_field_value, value) if item is not None] or None
    if isinstance(value, list | dict) or (isinstance(value, float | int) and abs(value) >= 2**63):
        return json.dumps(value, ensure_ascii=False)
    return None if value != value or (isinstance(value, str) and not value.strip()) else value


def _without_reversed_dates(event: dict[str, Any]) -> dict[str, Any]:
    """Drop a date that ends before it starts. The document's other labels are still good."""

    def is_reversed(date: Any) -> bool:
        with suppress(TypeError, KeyError):
            return date["start"] > date["end"]
        return False

    with suppress(TypeError, KeyError):
        event["also"]["date"] = [date for date in event["also"]["date"] if not is_reversed(date)]
    return {key: value for key, value in event.items() if not (key == "date" and is_reversed(value))}


def _tidied(event: dict[str, Any]) -> dict[str, Any]:
    """Normalise a label: people type "Bombing ", and a data frame writes 3 as 3.0 and unknown as NaN."""
    tolls = {key: event[key] for key in ("killed", "wounded") if key in event}
    for key, toll in tolls.items():
        with suppress(ValueError):
            tolls[key] = None if str(toll) == "nan" else msgspec.convert(toll, int, strict=False)
    kind = event.get("type")
    return event | tolls | ({"type": one_line(kind).lower()} if isinstance(kind, str) else {})


def _storable_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _storable_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable_json(item) for item in value]
    return storable(value) if isinstance(value, str) else value
