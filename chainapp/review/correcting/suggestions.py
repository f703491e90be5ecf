"""The values to offer for a field: runners-up before anything is typed, and completions after."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import msgspec

from chainapp.errors import UserError
from chainapp.events import Codebook, DateRange, Event, Field, FieldValue, Place, Span
from chainapp.events.comparison import items_of
from chainapp.events.wording import PLACE_PRECISIONS, date_precision, date_words
from chainapp.models import EventRecord
from chainapp.nlp.places.lookup import complete, label
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.correcting.own_fields import choices_like
from chainapp.review.correcting.source import SourceText
from chainapp.review.correcting.typed import UnclearYearError, completes, typed_date

MAX_SUGGESTIONS = 7
MAX_CHOICES = 100  # these are a list to look through, as the types are


@dataclass(frozen=True)
class Suggestion:
    words: str
    note: str = ""
    choice: str = ""  # as in EditorInput


@dataclass(frozen=True)
class Suggester:
    event: Event
    siblings: Sequence[Event]  # events of one document often share a day, a place and their actors
    source: SourceText
    codebook: Codebook

    @classmethod
    def of(cls, records: Sequence[EventRecord], active: EventRecord | None, source: SourceText) -> Self:
        codebook = current_knowledge().codebook
        siblings = [codebook.updated(record.value) for record in records if record != active]
        return cls(codebook.updated(active.value) if active else Event(""), siblings, source, codebook)

    def suggest(self, name: str, typed: str = "") -> list[Suggestion]:
        if name == "type":
            return self._types(typed)
        finders: dict[str | None, Callable[[Field, str], Iterable[Suggestion]]] = {
            "date": self._dates,
            "place": self._places,
            "number": self._numbers,
            "choice": self._choices,
            "names": self._names,
            "actor": self._names,
            "flag": self._flags,
        }
        if not (field := self.codebook.field(name)) or field.kind not in finders:
            return []
        unique: dict[str, Suggestion] = {}
        for suggestion in finders[field.kind](field, typed):
            unique.setdefault(suggestion.words, suggestion)
        return list(unique.values())[: MAX_CHOICES if field.kind == "choice" else MAX_SUGGESTIONS]

    def _types(self, typed: str) -> list[Suggestion]:
        parents = self.codebook.taxonomy.parents
        names = dict.fromkeys([*self.event.runners_up.type, *parents])
        wanted = [name for name in names if name in parents and completes(name, typed)]
        return [Suggestion(name, parents[name] or "") for name in wanted if typed or name != self.event.type]

    def _dates(self, field: Field, typed: str) -> Iterable[Suggestion]:
        if typed:
            dates = self._readings(typed)
        else:
            dates = [*self.event.runners_up.date, *self.source.dates(), *(other.date for other in self.siblings)][:5]
            if day := self.source.day:
                dates += [DateRange(day, day), DateRange(None, day)]
        for date in filter(None, dates):
            if typed or not self.event.date or date_words(date) != date_words(self.event.date):
                note = self._quoted(date.span) or date_precision(date)
                yield Suggestion(date_words(date), note, "" if typed else _json(date))

    def _readings(self, typed: str) -> list[DateRange | None]:
        try:
            return [typed_date(typed, self.source.day)]
        except UnclearYearError as error:
            return list(error.readings) if error.words == typed.lower() else []
        except UserError:
            return []

    def _places(self, field: Field, typed: str) -> Iterable[Suggestion]:
        places: list[Place | None] = [*self.event.runners_up.place, *(other.place for other in self.siblings)]
        if typed:
            places = [place for place in [*places, *self.source.places()] if place and completes(place.name, typed)]
            places += complete(typed)
        for place in filter(None, places):
            if typed or not self.event.place or label(place) != label(self.event.place):
                yield Suggestion(label(place), PLACE_PRECISIONS[place.precision], _json(place))

    def _numbers(self, field: Field, typed: str) -> Iterable[Suggestion]:
        if typed:
            return
        mentioned, current = self.source.numbers(field), field.value_in(self.event)
        likeliest = dict.fromkeys([*self._runners_up(field), *mentioned])
        for number in [*list(likeliest)[: MAX_SUGGESTIONS - 2], 0]:
            if number != current and isinstance(number, int | float):
                yield Suggestion(field.words(number), self._quoted(mentioned.get(number)))
        if current is not None:
            yield Suggestion("unknown")

    def _choices(self, field: Field, typed: str) -> Iterable[Suggestion]:
        offered = [*choices_like(field, typed), *(one for one in field.choices if completes(one, typed))]
        spans = {choice: self.source.locate(choice) for choice in offered}
        stated = sorted((span.start, choice) for choice, span in spans.items() if span)
        likeliest = [*self._nearby(field), *(choice for _, choice in stated)]
        for choice in [*(offered[:1] if typed else ()), *likeliest, *offered]:
            if choice in spans and (typed or choice not in items_of(field.value_in(self.event))):
                yield Suggestion(choice, self._quoted(spans[choice]))

    def _flags(self, field: Field, typed: str) -> Iterable[Suggestion]:
        for words in ("yes", "no", "unknown"):
            if completes(words, typed) if typed else words != (field.words(field.value_in(self.event)) or "unknown"):
                yield Suggestion(words)

    def _names(self, field: Field, typed: str) -> Iterable[Suggestion]:
        for name in self._nearby(field):
            if name not in items_of(field.value_in(self.event)) and completes(name, typed):
                yield Suggestion(" ".join(name.split()))
        if typed:
            most = MAX_SUGGESTIONS - 1 if field.kind == "actor" else 4
            yield from (Suggestion(name, "register") for name in actors.complete(typed, limit=most))
            yield from (Suggestion(name, "in the text") for name in self.source.names(typed))

    def _runners_up(self, field: Field) -> Sequence[FieldValue | None]:
        near = self.event.runners_up
        if not field.is_built_in:
            return near.fields.get(field.name, ())
        return getattr(near, field.name, None) or [one.name for one in near.participants if one.role == field.name]

    def _nearby(self, field: Field) -> list[str]:
        """The names or choices that the extractor nearly gave, and those of the document's other events."""
        others = (item for other in self.siblings for item in items_of(field.value_in(other)))
        return [item for item in (*self._runners_up(field), *others) if isinstance(item, str)]

    def _quoted(self, span: Span | None) -> str:
        """The evidence and what follows it, so that the analyst need not look for it."""
        return f"“{' '.join(self.source.text[span.start : span.end + 30].split()[:4])}…”" if span else ""


def _json(value: DateRange | Place) -> str:
    return msgspec.json.encode(value).decode()
