"""The days that a question is about."""

import datetime
import re
from dataclasses import dataclass, replace

from chainapp.events import DateRange
from chainapp.nlp.dates import find_dates
from chainapp.nlp.periods import DAY, MONTHS, whole_month, whole_year
from chainapp.nlp.tokens import Text, word_set

_YEAR = r"(?:19|20)\d\d"
_BEFORE, _UP_TO, _AFTER = word_set("before prior"), word_set("until till through"), word_set("after")
_VAGUE = word_set("early mid late start beginning middle end morning evening night")


@dataclass(frozen=True)
class Period:
    """A range of days. Both ends are included, and None leaves an end open."""

    since: datetime.date | None = None
    until: datetime.date | None = None
    has_year: bool = True  # "in March" does not
    tokens: frozenset[int] = frozenset()  # that name it in the question

    def __bool__(self) -> bool:
        return bool(self.since or self.until)

    def holds(self, date: DateRange) -> bool:
        """Whether a day of the date is in the period. Of "on or before", only the last day counts."""
        since, until = self.since or datetime.date.min, self.until or datetime.date.max
        if not self.has_year and self.since and self.until:
            return (since.month, since.day) <= (date.end.month, date.end.day) <= (until.month, until.day)
        return date.end >= since and (date.start or date.end) <= until

    def could_be_reported_on(self, day: datetime.date) -> bool:
        """Whether the period meets the week before a report, in which an undated event most likely happened."""
        return self.holds(DateRange(datetime.date.fromordinal(max(day.toordinal() - 7, 1)), day))


def find_period(text: Text, today: datetime.date, newest: datetime.date) -> Period:
    """Parse the days that a question is about. A month with no year is the last one up to the `newest` event."""
    dates = find_dates(text, today, "en")
    spans = [date.span for date in dates if date.span]
    words = " ".join(span.text for span in spans).lower()
    has_year = bool(re.search(r"\d{4}|\d[/.-]\d|last|this", words)) or MONTHS.keys().isdisjoint(words.split())
    dates = dates if has_year else find_dates(text, newest, "en")
    ranges = [(date.start or date.end, date.end) for date in dates]
    tokens = {index for span in spans for index in text.tokens_in(span)}
    for index, word in enumerate(text.words):
        if index not in tokens and re.fullmatch(_YEAR, word):
            ranges.append(whole_year(int(word)))
            tokens.add(index)
    if not ranges:
        return Period()
    since, until = min(start for start, _ in ranges), max(end for _, end in ranges)
    first = min(tokens)
    if text.word(first - 1) in ("and", "to", "through", "until", "or", "-") and text.word(first - 2) in MONTHS:
        month = MONTHS[text.words[first - 2]]  # "from March to May 1990"
        since, tokens = whole_month(since.year - (month > since.month), month)[0], tokens | {first - 2}
    leading = set(text.before(min(tokens), 2))
    tokens |= {index for index in range(min(tokens) - 3, min(tokens)) if text.word(index) in _VAGUE | _BEFORE}
    period = Period(since, until, tokens=frozenset(tokens))
    if "since" in text.before(first + 1, 2):
        return replace(period, until=None)
    if leading & _BEFORE and since > datetime.date.min:
        return replace(period, since=None, until=since if "or" in leading else since - DAY)
    if leading & _AFTER and until < datetime.date.max:
        return replace(period, since=until if "or" in leading else until + DAY, until=None)
    return replace(period, since=None) if text.word(min(tokens) - 1) in _UP_TO else replace(period, has_year=has_year)
