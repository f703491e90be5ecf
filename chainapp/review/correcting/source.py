"""What a document's own text has to offer for a field."""

import datetime
import re
from functools import cached_property

from chainapp.core.folding import fold
from chainapp.errors import UserError
from chainapp.events import DateRange, Event, Place, Span
from chainapp.events.comparison import spelling_key
from chainapp.events.document import publication_day
from chainapp.models import Document
from chainapp.nlp.dates import find_dates, own_day
from chainapp.nlp.places.mentions import find_places
from chainapp.nlp.tokens import Text, analyse
from chainapp.nlp.tolls import find_tolls

SCANNED = 20_000  # characters; a book should not slow every keystroke
_LONGEST_NAME = 5  # words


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

    def dates(self) -> list[DateRange]:
        return find_dates(self._opening, self.published, self._language)

    def places(self) -> list[Place]:
        return [mention.place for mention in find_places(self._opening, self._language)]

    def tolls(self, kind: str) -> dict[int, Span]:
        """Each count of this kind in the text, with the span of its first mention."""
        mentions = [mention for mention in find_tolls(self._opening, self._language) if mention.kind == kind]
        return {mention.count: mention.span for mention in reversed(mentions) if mention.count is not None}

    def span(self, start: int, end: int) -> Span:
        if not 0 <= start < end <= len(self.text):
            raise UserError("That selection is not in the document.")
        return Span.of(self.text, start, end)

    def locate(self, wording: str) -> Span | None:
        """The first span with this wording as whole words, whatever the case, accents and line breaks."""
        if not (words := fold(wording).split()):
            return None
        match = re.search(r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)", self._folded)
        return Span.of(self.text, *match.span()) if match else None

    def locate_date(self, date: DateRange) -> Span | None:
        return next((found.span for found in self.dates() if found.but(span=None) == date), None)

    def with_evidence(self, event: Event) -> Event:
        """The event with spans looked up for values that lack them, as imported labels do."""
        date, place = event.date, event.place
        tolls = {
            f"{kind}_span": self.tolls(kind).get(count)
            for kind in ("killed", "wounded")
            if (count := getattr(event, kind)) is not None and not getattr(event, f"{kind}_span")
        }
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
