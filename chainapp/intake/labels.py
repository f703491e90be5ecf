"""Labelled events, as files and programs give them."""

from contextlib import suppress
from typing import Any

import msgspec

from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.intake.text import one_line, storable


def labels_of(events: object, drop_reversed_dates: bool = False) -> tuple[Event, ...]:
    if not isinstance(events, list) or not all(isinstance(event, dict) for event in events):
        raise UserError("Its events must be a list of objects.")
    try:
        tidy = (_storable_json(_tidied(event)) for event in events)
        return tuple(map(Event.from_json, map(_without_reversed_dates, tidy) if drop_reversed_dates else tidy))
    except (ValueError, RecursionError) as error:
        raise UserError(f"One of its events is wrong: {error}.") from None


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
