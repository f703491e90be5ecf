"""The fields of an event that have one value, each as a choice among those that the text offers."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from chainapp.events import Event
from chainapp.events.comparison import date_credit, place_credit
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import Features
from chainapp.extraction.trained.fields import dates, places, tolls


class BuiltInField(NamedTuple):
    options: Callable[[EventCandidate], list[tuple[Any, Features]]]  # one of which is None, for unknown
    credit: Callable[[Any, Event], float]


FIELDS = {
    "date": BuiltInField(dates.options, date_credit),
    "place": BuiltInField(places.options, place_credit),
    "killed": BuiltInField(partial(tolls.options, "killed"), partial(tolls.credit, "killed")),
    "wounded": BuiltInField(partial(tolls.options, "wounded"), partial(tolls.credit, "wounded")),
}
