"""An event with the words that report it: what matching and reconciling work on."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from chainapp.events import Event, Span
from chainapp.incidents.words import BagOfWords, Word, bag_of, content_words, sentence_around
from chainapp.nlp.datelines import without_dateline

OPENING = 6000  # characters of a document that are compared
_QUERY_WORDS = 12
_AROUND = 600  # or those on either side of an event that comes after them
_SHORT = 200  # a text no longer than this is all headline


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

    @cached_property
    def setting(self) -> tuple[object, ...]:
        return self.event.place and self.event.place.name, self.event.date and self.event.date.start

    @cached_property
    def lead(self) -> str:
        """The sentence that tells of the event, without the dateline that a day's reports all share."""
        is_whole = len(self.text) <= _SHORT and not self.position
        lead = self.text if is_whole else sentence_around(self.text, self.event.type_span or Span(0, 1, "")).text
        return without_dateline(lead) or lead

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
        return bag_of(f"{self.title} {self.text[:OPENING]}")

    @property
    def body_bigrams(self) -> frozenset[int]:
        """The hashed bigrams of the text without its title, which each outlet writes anew for a wire story."""
        return bag_of(self.text[:OPENING]).bigrams


# For a query, the documents that it finds, best first, each as the reports of its events.
Search = Callable[[str], Sequence[Sequence[ReportText]]]


def report_texts(
    document: int, events: Sequence[Event], text: str, title: str = "", published: str = ""
) -> list[ReportText]:
    """Reports for events that have no rows, with their positions as ids."""
    return [ReportText(at, document, event, text, title, published, at) for at, event in enumerate(events)]
