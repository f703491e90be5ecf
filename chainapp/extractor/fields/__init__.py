"""The fields of an event that have one value, each as a choice among those that the text offers."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from chainapp.events import Event
from chainapp.extractor.fields import dates, places, tolls
from chainapp.extractor.frames import Frame
from chainapp.extractor.rows import Features


class Field(NamedTuple):
    options: Callable[[Frame], list[tuple[Any, Features]]]  # one of which is None, for unknown
    is_right: Callable[[Any, Event], float]


FIELDS = {
    "date": Field(dates.options, dates.is_right),
    "place": Field(places.options, places.is_right),
    "killed": Field(partial(tolls.options, "killed"), partial(tolls.is_right, "killed")),
    "wounded": Field(partial(tolls.options, "wounded"), partial(tolls.is_right, "wounded")),
}
