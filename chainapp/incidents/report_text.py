"""An event with the words that report it: what matching and reconciling work on."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from chainapp.core.folding import fold
from chainapp.events import Codebook, DateRange, Event, Span
from chainapp.events.codebook import DEFAULT_CODEBOOK
from chainapp.events.comparison import items_of
from chainapp.extraction.fields.figures import figures
from chainapp.incidents.fields import TOLLS, kind_of, span_of, value_of
from chainapp.incidents.words import BagOfWords, Word, bag_of, content_words, sentence_around
from chainapp.nlp.datelines import without_dateline
from chainapp.nlp.tokens import analyse
from chainapp.nlp.tolls import find_tolls
from chainapp.nlp.wording import Wording

OPENING = 6000  # characters of a document that are compared
_QUERY_WORDS = 12
_AROUND = 600  # or those on either side of an event that comes after them
_SHORT = 200  # a text no longer than this is all headline
_FIRST_SENTENCES = 500  # characters
_RARE_NAME = 0.85  # in IDF
_CUE_REACH = 120
_MODIFIERS = 5  # tokens between a determiner and its noun


@dataclass(frozen=True, eq=False)
class ReportText:
    """An event with the text of the document that reports it."""

    id: int
    document: int
    event: Event
    text: str
    title: str = ""
    published: str = ""
    position: int = 0  # among its document's events
    language: str = ""  # of the text
    source: str = ""  # as in Document
    codebook: Codebook = DEFAULT_CODEBOOK  # that the event is coded in

    @property
    def fullness(self) -> tuple[int, int]:
        """A sort key that orders all reports, from a bare alert to a long article."""
        return min(len(self.text), OPENING), -self.id

    @cached_property
    def time(self) -> datetime.datetime | None:
        """When it was published. A bare date is taken as noon."""
        if not self.published:
            return None
        time = datetime.datetime.fromisoformat(self.published + "T12:00" * (len(self.published) == 10))
        return time if time.tzinfo else time.replace(tzinfo=datetime.UTC)

    def is_later(self, other: "ReportText") -> bool:
        """Whether it is known to have been published later. A bare date may be any time of that day."""
        if not (self.time and other.time):
            return False
        if len(self.published) == 10 or len(other.published) == 10:
            return self.time.date() > other.time.date()
        return self.time > other.time

    @cached_property
    def refers_back(self) -> bool:
        """Whether it takes its event as known, as "the toll from the blast" does and "a blast has killed" does not."""
        if not (trigger := self.event.type_span):
            return False
        start = max(trigger.start - _CUE_REACH, 0)
        text = analyse(self.text[start : trigger.end + _CUE_REACH])
        wording, first = Wording(text, self.language), text.token_at(trigger.start - start)
        if wording.has_any(text.sentence_around(first), "death toll", "revised up"):
            return True
        for index in range(first, max(first - _MODIFIERS, 0), -1):
            if wording.precedes("definite", index):
                return True
            if wording.precedes("function words", index) or wording.precedes("indefinite", index):
                break
        return False

    @cached_property
    def date(self) -> DateRange | None:
        """The event's date. If that is the day of a report that refers back, it may only be when the news came."""
        date = self.event.date
        is_its_day = date and self.time and date.start == self.time.date()
        return DateRange(None, date.end) if date and is_its_day and self.refers_back else date

    @cached_property
    def setting(self) -> tuple[object, ...]:
        return self.event.place and self.event.place.name, self.event.date and self.event.date.start

    @cached_property
    def lead(self) -> str:
        """The sentence that tells of the event, without the dateline that a day's reports all share."""
        lead = self.text if len(self.text) <= _SHORT and not self.position else self._sentence
        return without_dateline(lead) or lead

    @cached_property
    def _sentence(self) -> str:
        return sentence_around(self.text, self.event.type_span or Span(0, 1, "")).text

    @cached_property
    def sentence_stems(self) -> set[str]:
        """Those of the sentence with the event's trigger."""
        return {word.stem for word in content_words(without_dateline(self._sentence))}

    @cached_property
    def opening(self) -> set[str]:
        """The stems of its first few sentences."""
        return {word.stem for word in content_words(f"{self.title} {self.text[:_FIRST_SENTENCES]}")}

    @property
    def headline(self) -> str:
        """The title, for a document's first event, and otherwise the lead."""
        return self.lead if self.position or not self.title else self.title

    @cached_property
    def gist(self) -> list[Word]:
        """The words that another report of the event would share."""
        return content_words(self.lead if self.headline == self.lead else f"{self.title} {self.lead}")

    @cached_property
    def gist_idf(self) -> dict[str, float]:
        return {word.stem: word.idf for word in self.gist}

    @cached_property
    def proper_names(self) -> set[str]:
        """The stems of the rare words that are capitalised inside the sentence with the event's trigger."""
        text = analyse(without_dateline(self._sentence))
        names = (text.words[at] for at in range(1, len(text.words)) if text.is_cased_at(at) and text.capitalised(at))
        return {word.stem for word in content_words(" ".join(names)) if word.idf > _RARE_NAME}

    @property
    def query(self) -> str:
        """The rarest words of its gist, and its place."""
        words = [*self.gist, *content_words(self.event.place.name if self.event.place else "")]
        rarest = sorted(dict.fromkeys(words), key=lambda word: -word.idf)[:_QUERY_WORDS]
        return " ".join(word.written for word in rarest)

    @cached_property
    def bag(self) -> BagOfWords:
        trigger = self.event.type_span
        if trigger and trigger.end > OPENING:
            return bag_of(self.text[max(trigger.start - _AROUND, 0) : trigger.end + _AROUND])
        return bag_of(f"{self.title} {self.text[:OPENING]}" if self.title else self.text[:OPENING])

    @cached_property
    def body_bigrams(self) -> frozenset[int]:
        """The hashed bigrams of the text without its title, which each outlet writes anew for a wire story."""
        return bag_of(self.text[:OPENING]).bigrams

    def span_of(self, field: str) -> Span | None:
        """The words that a value rests on. The text is searched for one that has no span, as a typed one does not."""
        value, opening = value_of(self.event, field), self.text[:OPENING]
        if span := span_of(self.event, field):
            return span
        if field in TOLLS:
            tolls = find_tolls(analyse(opening), self.language or None)
            return next((one.span for one in tolls if (one.kind, one.count) == (field, value)), None)
        if (kind := kind_of(field, self.codebook)) == "number":
            return next((span for number, span in figures(analyse(opening), self.language) if number == value), None)
        if kind not in ("place", "names", "actor", "choice") or value is None:
            return None
        first = items_of(value)[0]
        name = str(getattr(first, "name", first))
        start = fold(opening).find(fold(name))
        return Span.of(opening, start, start + len(name)) if name and start >= 0 else None


# For a query, the documents that it finds, best first, each as the reports of its events.
Search = Callable[[str], Sequence[Sequence[ReportText]]]


def report_texts(
    document: int, events: Sequence[Event], text: str, title: str = "", published: str = "", **more: Any
) -> list[ReportText]:
    """Reports for events that have no rows, with their positions as ids."""
    return [ReportText(at, document, event, text, title, published, at, **more) for at, event in enumerate(events)]
