"""All that a desk has taught its services, as plain values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from chainapp.events import STARTING_TYPES, Event, Place, Taxonomy


@dataclass(frozen=True)
class Trigger:
    """A word or phrase that signals a type of event. Verbs and nouns make separate gazetteers."""

    phrase: str
    type: str
    language: str
    kind: Literal["verb", "noun"]


@dataclass(frozen=True)
class Model:
    """One version of something trained. Its bytes are read only when a service needs them."""

    version: str
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Example:
    """A reviewed document, to train on."""

    text: str
    events: tuple[Event, ...]
    title: str = ""
    published: str = ""
    weight: float = 1.0


@dataclass(frozen=True)
class Knowledge:
    """The defaults are those of a fresh install."""

    types: Taxonomy = STARTING_TYPES
    added_triggers: Sequence[Trigger] = ()
    removed_triggers: Sequence[Trigger] = ()  # from the lists that Chainapp ships
    actors: Mapping[str, str] = field(default_factory=dict)  # alias -> the register's name
    places: Mapping[str, Place] = field(default_factory=dict)  # wording -> the place that analysts meant
    models: Mapping[str, Model] = field(default_factory=dict)  # the live version, by name
    reviewed_like: Callable[[str], Sequence[Example]] = lambda text: ()  # those that a text may be a copy of
    # Books a price against a service's daily budget: (service, price, budget) -> whether it fitted.
    spend: Callable[[str, float, float], bool] = lambda service, price, budget: price == 0
