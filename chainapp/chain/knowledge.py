"""All that a desk has taught its services, as plain values."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from chainapp.events import STARTING_TYPES, Codebook, Event, Place, Taxonomy
from chainapp.events.codebook import DEFAULT_CODEBOOK
from chainapp.events.comparison import spelling_key

_KINDS: tuple[Literal["verb", "noun"], ...] = ("verb", "noun")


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
    untranslated_text: str = ""  # if `text` is a translation


class ReviewedSentence(NamedTuple):
    """The type of event that was extracted from a sentence, and the one that analysts settled on. "" is no event."""

    fingerprint: int  # of its document
    extracted: str
    settled: str
    vector: bytes


class TypeCues(NamedTuple):
    """The stems that show an event to be of one of the desk's own types."""

    type: str
    names: tuple[tuple[str, ...], ...]  # all the stems of one of these
    hints: tuple[str, ...]  # any of these, which count for less


class Heirs(NamedTuple):
    """The desk's types that stand for one that Chainapp ships."""

    general: str | None  # takes the events that show no candidate. With None, those are not recorded
    candidates: tuple[TypeCues, ...] = ()


@dataclass(frozen=True, eq=False)
class Knowledge:
    """A desk's types, triggers, aliases and models. The defaults are those of a fresh install."""

    types: Taxonomy = STARTING_TYPES
    former_types: Mapping[str, str] = field(default_factory=dict)  # a renamed or removed type -> its successor
    added_triggers: Sequence[Trigger] = ()
    removed_triggers: Sequence[Trigger] = ()  # from the lists that Chainapp ships
    actors: Mapping[str, str] = field(default_factory=dict)  # alias -> the register's name
    places: Mapping[str, Place] = field(default_factory=dict)  # wording -> the place that analysts meant
    models: Mapping[str, Model] = field(default_factory=dict)  # the live version, by name
    wariness: float = 1  # multiplies the odds that an extractor needs before it gives an event or a participant
    reviewed_like: Callable[[str], Sequence[Example]] = lambda text: ()  # those that a text may be a copy of
    reviewed_sentences: Callable[[], Sequence[ReviewedSentence]] = tuple  # the same object until they change
    # Books a price against a service's daily budget: (service, price, budget) -> whether it fitted.
    spend: Callable[[str, float, float], bool] = lambda service, price, budget: price == 0
    codebook: Codebook = DEFAULT_CODEBOOK  # the fields, and what the types mean
    heirs: Mapping[str, Heirs] = field(default_factory=dict)  # by the name of a shipped type

    @classmethod
    def of(cls, codebook: Codebook, **more: Any) -> Self:
        """The knowledge of a desk that has this codebook."""
        in_use = codebook.taxonomy.parents
        former = {name: present for name, present in codebook.former_types.items() if present in in_use}
        triggers: dict[str, Any] = {
            key: [
                Trigger(phrase, entry.name, language, kind)
                for entry in codebook.types
                for kind in _KINDS
                for language, phrases in getattr(entry, f"{prefix}{kind}s").items()
                for phrase in phrases
            ]
            for key, prefix in (("added_triggers", ""), ("removed_triggers", "removed_"))
        }
        return cls(codebook.taxonomy, former, codebook=codebook, **triggers | more)

    @cached_property
    def places_by_key(self) -> dict[str, Place]:
        return {spelling_key(wording): place for wording, place in self.places.items()}

    def current_type(self, name: str) -> str | None:
        """What the desk now calls a type that a list or a model knows, or None if it no longer records it."""
        if name in self.types.parents:
            return name
        return self.former_types.get(name) or (self.heirs[name].general if name in self.heirs else None)

    def renamed(self, events: Iterable[Event]) -> tuple[Event, ...]:
        """Stored events and labels, in today's names. One whose type was removed keeps it."""

        def name_of(type_: str) -> str:
            return self.current_type(type_) or type_

        return tuple(
            event.but(type=name_of(event.type), also=event.also.but(type=tuple(map(name_of, event.also.type))))
            for event in map(self.codebook.updated, events)
        )

    def as_extracted(self, events: Iterable[Event]) -> tuple[Event, ...]:
        """Events in today's names, and without what no chain may give, such as a note or a retired field."""
        return tuple(map(self.codebook.conformed, self.renamed(events)))

    def under_current_types(self, event: Event) -> Event | None:
        """A new extraction, in today's names for types. None if its type was removed."""
        if not (type_ := self.current_type(event.type)):
            return None
        others = dict.fromkeys(name for name in map(self.current_type, event.runners_up.type) if name and name != type_)
        return event.but(type=type_, runners_up=event.runners_up.but(type=tuple(others)))
