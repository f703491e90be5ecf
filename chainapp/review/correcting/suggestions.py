"""The values to offer for a field: runners-up before anything is typed, and completions after."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import msgspec

from chainapp.errors import UserError
from chainapp.events import DateRange, Event, Place, Span
from chainapp.events.comparison import spelling_key
from chainapp.events.wording import PLACE_PRECISIONS, date_precision, date_words
from chainapp.models import EventRecord, EventType
from chainapp.nlp.places.lookup import complete, label
from chainapp.registry import actors
from chainapp.review.correcting.source import SourceText
from chainapp.review.correcting.typed import UnclearYearError, typed_date

MAX_SUGGESTIONS = 7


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

    @classmethod
    def of(cls, records: Sequence[EventRecord], active: EventRecord | None, source: SourceText) -> Self:
        siblings = [record.value for record in records if record != active]
        return cls(active.value if active else Event(""), siblings, source)

    def suggest(self, field: str, typed: str = "") -> list[Suggestion]:
        if field == "type":
            return self._types(typed)
        finders: dict[str, Callable[[str, str], Iterable[Suggestion]]] = {
            "date": self._dates,
            "place": self._places,
            "killed": self._tolls,
            "wounded": self._tolls,
        }
        unique: dict[str, Suggestion] = {}
        for suggestion in finders.get(field, self._names)(field, typed):
            unique.setdefault(suggestion.words, suggestion)
        return list(unique.values())[:MAX_SUGGESTIONS]

    def _types(self, typed: str) -> list[Suggestion]:
        parents = dict(EventType.objects.values_list("name", "parent__name"))
        names = dict.fromkeys([*self.event.runners_up.type, *parents])
        wanted = [name for name in names if name in parents and _completes(name, typed)]
        return [Suggestion(name, parents[name] or "") for name in wanted if typed or name != self.event.type]

    def _dates(self, field: str, typed: str) -> Iterable[Suggestion]:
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

    def _places(self, field: str, typed: str) -> Iterable[Suggestion]:
        places: list[Place | None] = [*self.event.runners_up.place, *(other.place for other in self.siblings)]
        if typed:
            places = [place for place in [*places, *self.source.places()] if place and _completes(place.name, typed)]
            places += complete(typed)
        for place in filter(None, places):
            if typed or not self.event.place or label(place) != label(self.event.place):
                yield Suggestion(label(place), PLACE_PRECISIONS[place.precision], _json(place))

    def _tolls(self, field: str, typed: str) -> Iterable[Suggestion]:
        if typed:
            return
        mentioned = self.source.tolls(field)
        in_order = sorted(mentioned, key=lambda count: mentioned[count].start)
        current = getattr(self.event, field)
        for count in [*[*getattr(self.event.runners_up, field), *in_order][: MAX_SUGGESTIONS - 2], 0]:
            if count != current:
                yield Suggestion(str(count), self._quoted(mentioned.get(count)))
        if current is not None:
            yield Suggestion("unknown")

    def _names(self, field: str, typed: str) -> Iterable[Suggestion]:
        present = {one.name for one in self.event.participants if one.role == field}
        nearby = [*self.event.runners_up.participants, *(one for other in self.siblings for one in other.participants)]
        for one in nearby:
            if one.role == field and one.name not in present and _completes(one.name, typed):
                yield Suggestion(" ".join(one.name.split()))
        if typed:
            yield from (Suggestion(name, "register") for name in actors.complete(typed, limit=4))
            yield from (Suggestion(name, "in the text") for name in self.source.names(typed))

    def _quoted(self, span: Span | None) -> str:
        """The evidence and what follows it, so that the analyst need not look for it."""
        return f"“{' '.join(self.source.text[span.start : span.end + 30].split()[:4])}…”" if span else ""


def _completes(name: str, typed: str) -> bool:
    return f" {spelling_key(typed)}" in f" {spelling_key(name)}"


def _json(value: DateRange | Place) -> str:
    return msgspec.json.encode(value).decode()
