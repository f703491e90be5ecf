"""What a document's own text has to offer for a field."""

import datetime
import re
import unicodedata
from functools import cached_property

from chainapp.core.folding import fold
from chainapp.errors import UserError
from chainapp.events import Codebook, DateRange, Event, Field, FieldValue, Place, Span
from chainapp.events.comparison import items_of, spelling_key
from chainapp.events.document import publication_day
from chainapp.extraction.fields.figures import figures
from chainapp.models import Document
from chainapp.nlp.dates import find_dates, own_day
from chainapp.nlp.places.mentions import find_places
from chainapp.nlp.tokens import Text, analyse, words_of
from chainapp.nlp.tolls import find_tolls

SCANNED = 20_000  # characters; a book should not slow every keystroke
_LONGEST_NAME = 5  # words
_REACH = 6  # words, within which a field's name says what a number counts
_STEM = 5  # letters, so that "case" is taken for "cases"


class SourceText:
    def __init__(self, document: Document) -> None:
        self.text, self.published = document.text, publication_day(document.published)
        self._language = "en" if document.untranslated_text else document.language or None

    @cached_property
    def _opening(self) -> Text:
        return analyse(self.text[:SCANNED])

    @cached_property
    def _folded(self) -> str:
        return fold(self.text)

    @cached_property
    def day(self) -> datetime.date | None:
        return own_day(self._opening, self.published, self._language)

    @cached_property
    def _dates(self) -> list[DateRange]:
        return find_dates(self._opening, self.published, self._language)

    def dates(self) -> list[DateRange]:
        return self._dates

    def places(self) -> list[Place]:
        return [mention.place for mention in find_places(self._opening, self._language)]

    @cached_property
    def _figures(self) -> list[tuple[int | float, Span]]:
        return list(figures(self._opening, self._language))

    def numbers(self, field: Field) -> dict[int | float, Span]:
        """The numbers of the text that may be this field's, likeliest first, each with its likeliest mention."""
        found: dict[int | float, Span] = {}
        for number, span in self._tolls(field.name) if field.is_built_in else self._ranked_figures(field):
            found.setdefault(number, span)
        return found

    def _tolls(self, kind: str) -> list[tuple[int | float, Span]]:
        mentions = sorted(find_tolls(self._opening, self._language), key=lambda mention: mention.span.start)
        return [(one.count, one.span) for one in mentions if one.kind == kind and one.count is not None]

    def _ranked_figures(self, field: Field) -> list[tuple[int | float, Span]]:
        """Nearest to a word of the field's title or unit first, and the parts of dates last."""
        text = self._opening
        stems = {word.removesuffix("s")[:_STEM] for word in words_of(f"{field.title} {field.unit}") if len(word) > 2}
        in_dates = {index for date in self._dates if date.span for index in text.tokens_in(date.span)}

        def distance(figure: tuple[int | float, Span]) -> tuple[bool, float]:
            tokens = text.tokens_in(figure[1])
            after, before = text.after(tokens[-1], _REACH), text.before(tokens[0], _REACH)[::-1]
            around = [*enumerate(after), *((at + 0.5, word) for at, word in enumerate(before))]
            near = (at for at, word in around if word.removesuffix("s")[:_STEM] in stems)
            return tokens[0] in in_dates, min(near, default=_REACH)

        return sorted(self._figures, key=distance)

    def number_in(self, span: Span) -> int | float:
        """The one number that a selection holds."""
        start = max(span.start - 1, 0)  # with what may be the sign of a currency, which makes "5m" millions
        is_money = unicodedata.category(self.text[start]) == "Sc"
        found = [
            number
            for number, _ in figures(analyse(self.text[start : span.end] if is_money else span.text), self._language)
        ]
        if len(found) != 1:
            raise UserError("Select one number, or type it.")
        return found[0]

    def span(self, start: int, end: int) -> Span:
        if not 0 <= start < end <= len(self.text):
            raise UserError("That selection is not in the document.")
        return Span.of(self.text, start, end)

    def locate(self, wording: str) -> Span | None:
        """The first span with this wording as whole words, whatever the case, accents and line breaks."""
        if not (words := fold(wording).split()) or words[0] not in self._folded:
            return None
        match = re.search(r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)", self._folded)
        return Span.of(self.text, *match.span()) if match else None

    def locate_date(self, date: DateRange) -> Span | None:
        return next((found.span for found in self.dates() if found.but(span=None) == date), None)

    def locate_item(self, field: Field, item: FieldValue) -> Span | None:
        """Where the text states a number, a name or a choice. It cannot be searched for a flag or a note."""
        if field.kind == "number":
            return None if isinstance(item, str | tuple) else self.numbers(field).get(item)
        return self.locate(item) if isinstance(item, str) and field.kind != "text" else None

    def with_evidence(self, event: Event, codebook: Codebook) -> Event:
        """The event with spans looked up for values that lack them, as imported labels do."""
        date, place, tolls = event.date, event.place, {}
        for field in codebook.fields_shown(event):
            if not field.is_built_in and field.name in event.fields and field.name not in event.field_spans:
                spans = (self.locate_item(field, item) for item in items_of(field.value_in(event)))
                event = event.with_field(field.name, field.value_in(event), filter(None, spans))
            elif field.is_built_in and field.kind == "number" and (count := field.value_in(event)) is not None:
                tolls[f"{field.name}_span"] = getattr(event, f"{field.name}_span") or self.locate_item(field, count)
        return event.but(
            date=date and date.but(span=date.span or self.locate_date(date)),
            place=place and place.but(span=place.span or self.locate(place.name)),
            participants=tuple(one.but(span=one.span or self.locate(one.name)) for one in event.participants),
            **tolls,
        )

    def names(self, typed: str) -> list[str]:
        """Phrases of the text that complete what was typed, for a name that no register knows yet."""
        text, wanted, found = self._opening, spelling_key(typed), []
        for first in range(len(text.words)) if wanted else ():
            if text.words[first].startswith(wanted.split()[0]):
                phrases = [" ".join(span.text.split()) for span in self._phrases(first)]
                found += [phrase for phrase in phrases if f" {wanted}" in f" {spelling_key(phrase)}"]
        return list(dict.fromkeys(found))

    def _phrases(self, index: int) -> list[Span]:
        """The run of capitalised words around a token. Where capitals say nothing, the next few words."""
        text = self._opening
        sentence = text.sentence_around(index)
        if not (text.cased and text.capitalised(index)):
            stops = range(index + 1, min(index + 3, sentence.stop) + 1)
            return [text.span(index, stop) for stop in stops if text.words[stop - 1].isalnum()]
        first, stop = index, index + 1
        while first > max(sentence.start, index - 2) and text.capitalised(first - 1):
            first -= 1
        while stop < min(sentence.stop, index + _LONGEST_NAME):
            joins = text.words[stop] in "-'’" or (text.words[stop] == "." and len(text.words[stop - 1]) == 1)
            if stop + joins >= sentence.stop or not text.capitalised(stop + joins):
                break
            stop += 1 + joins
        return [text.span(index, stop), text.span(first, stop)]
