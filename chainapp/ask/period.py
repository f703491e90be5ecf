"""The days that a question is about."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from chainapp.events import DateRange
from chainapp.nlp.dates import find_dates
from chainapp.nlp.numbers import number_at
from chainapp.nlp.periods import DAY, MONTHS, WEEKDAYS, units_ago, whole_month, whole_year
from chainapp.nlp.tokens import Text, analyse

Days = tuple[datetime.date, datetime.date]

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?:(?:19|20)\d\d|(?:this|last) year)"
_RANKS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1, "final": -1}
_DAYS_IN = {"hour": 1 / 24, "day": 1, "week": 7, "fortnight": 14, "month": 365 / 12, "year": 365, "decade": 3652}
_TOLL_BEFORE = re.compile(r"\b(?:than|least|most|over|under|killed|killing|wounded|injured) $")
_TOLL_AFTER = re.compile(r" (?:or more |or fewer )?(?:people|dead|deaths|killed|wounded|injured|casualties|fatalities)")
_EDGE = r"(?: (?:the )?(?:start|beginning|end) of)?"
_FROM = re.compile(rf"\b(?:since|starting(?: in| from)?|(?:on|in) or after){_EDGE}(?: the)? $")
_AFTER = re.compile(r"\b(?:after|later than|post)(?: the end of)?[ -]$")
_UP_TO = re.compile(r"\b(?:(?:up )?until|till|through|up to|as of|by|(?:on|in) or before)(?: the end of)? $")
_BEFORE = re.compile(r"\b(?:before|prior to|earlier than|pre)(?: the (?:start|beginning) of)?[ -]$")
_TIME_OF_DAY = re.compile(r"\b(?:night|morning|evening|afternoon) of $")
_ONWARDS = re.compile(r" (?:onwards?|on\b(?=\W*$)|(?:or|and) later|(?:to|until) (?:now|date|today|the present))")
_RANGE_START = re.compile(r"\b(between|from) $")


@dataclass(frozen=True)
class Period:
    """A range of days. Both ends are included, and None leaves an end open."""

    since: datetime.date | None = None
    until: datetime.date | None = None
    has_year: bool = True  # "in March" does not
    tokens: range = range(0)  # that name it in the question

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

    def in_year(self, year: int) -> "Period":
        """The same days of another year."""
        assert self.since
        assert self.until
        since = _moved(self.since, year - (self.until.year - self.since.year))
        is_whole = self.since.day == 1 and self.until == whole_month(self.until.year, self.until.month)[1]
        until = whole_month(year, self.until.month)[1] if is_whole else _moved(self.until, year)
        return replace(self, since=since, until=until)


def find_periods(text: Text, today: datetime.date, newest: datetime.date) -> list[Period]:
    """The periods that a question names, in order. A month with no year is the last one up to the `newest` event."""
    periods: list[Period] = []
    for period in _longest([*_calendar_periods(text, today, newest), *_days(text, today, newest)]):
        periods[-1:] = _joined(text, periods[-1], period) if periods else [period]
    return [_opened(text, period) for period in periods]


def _calendar_periods(text: Text, today: datetime.date, newest: datetime.date) -> Iterator[Period]:
    def year(words: str | None) -> int:
        return int(words) if words and words.isdigit() else today.year - (words == "last year")

    def month(name: str, words: str | None) -> Days:
        return whole_month(year(words) if words else newest.year - (MONTHS[name] > newest.month), MONTHS[name])

    def part(rank: int, months: int, words: str | None) -> Days:
        first = (rank * months) % 12 + 1
        return whole_month(year(words), first)[0], whole_month(year(words), first + months - 1)[1]

    def recent(count: str | None, unit: str) -> Days:
        number = number_at(analyse(count), 0, "en") if count else (1, 0)
        if not number:
            raise ValueError(count)
        return today - DAY * round(number[0] * _DAYS_IN[unit]), today

    readers: dict[str, Callable[..., Days]] = {
        r"((?:19|20)\d\d)": lambda digits: whole_year(int(digits)),
        r"((?:19|20)\d0)'?s": lambda digits: (whole_year(int(digits))[0], whole_year(int(digits) + 9)[1]),
        r"(\d{4})[-/](0[1-9]|1[0-2])(?![-/]\d)": lambda digits, number: whole_month(int(digits), int(number)),
        rf"({_MONTH})(?:(?:\.|,| of| in)? ({_YEAR}))?": month,
        rf"(?:last|this) ({_MONTH})": lambda name: whole_month(today.year - (MONTHS[name] > today.month), MONTHS[name]),
        rf"([qh])([1-4])(?: of| in)?(?: ({_YEAR}))?": lambda kind, n, y: part(int(n) - 1, 3 if kind == "q" else 6, y),
        rf"({'|'.join(_RANKS)}) (half|quarter) (?:of |in )?(?:({_YEAR})|the year)": lambda rank, kind, y: part(
            _RANKS[rank], 6 if kind == "half" else 3, y
        ),
        r"(?<!the )(this|last) (week|month|year)": lambda which, unit: units_ago(which == "last", unit, today),
        r"year[ -]to[ -]date|the current year": lambda: units_ago(0, "year", today),
        rf"(?:the (?:last|previous)|past|last(?= \w+ \w+s\b))(?: ([\w-]+))? ({'|'.join(_DAYS_IN)})s?": recent,
        r"(today|yesterday)": lambda word: units_ago(word == "yesterday", "day", today),
    }
    for pattern, reader in readers.items():
        for match in re.finditer(rf"\b(?:{pattern})\b", text.folded):
            try:
                days = reader(*match.groups())
            except (ValueError, OverflowError):
                continue
            if not _is_other_sense(text.folded, match):
                yield Period(*days, reader is not month or bool(match[2]), _tokens(text, *match.span()))


def _is_other_sense(folded: str, match: re.Match[str]) -> bool:
    """Whether it is "may" the verb, "march" the protest or "2000" the toll."""
    before, after = folded[: match.start()], folded[match.end() :]
    if match[0] in ("may", "march", "mar"):
        return not re.search(r"\b(?:in|of|since|from|to|until|before|after|during|between|and|or|for|vs) $|, $", before)
    return match[0].isdigit() and bool(_TOLL_BEFORE.search(before) or _TOLL_AFTER.match(after))


def _days(text: Text, today: datetime.date, newest: datetime.date) -> Iterator[Period]:
    """Single days, ranges of days, and "three weeks ago"."""
    # Without "since", which would stretch a date to today before `_opened` sees it.
    plain = analyse(re.sub(r"(?i)\bsince\b", "about", text.raw))
    for date in find_dates(plain, today, "en"):
        words = date.span.text.lower() if date.span else ""
        names = set(re.findall(r"[a-z]+", words))
        if date.span and (re.search(r"(?<!\d)\d\d?(?!\d)|\bago\b", words) or not names.isdisjoint(WEEKDAYS)):
            has_year = bool(re.search(r"\d{4}|\d[/.-]\d+[/.-]\d", words)) or names.isdisjoint(MONTHS)
            period = Period(date.start or date.end, date.end, has_year, text.tokens_in(date.span))
            is_ahead = (date.end.month, date.end.day) > (newest.month, newest.day)
            yield period if has_year else period.in_year(max(newest.year - is_ahead, 2))


def _longest(periods: list[Period]) -> list[Period]:
    kept: list[Period] = []
    for period in sorted(periods, key=lambda one: -len(one.tokens)):
        if all(set(period.tokens).isdisjoint(other.tokens) for other in kept):
            kept.append(period)
    return sorted(kept, key=lambda one: one.tokens.start)


def _joined(text: Text, first: Period, second: Period) -> list[Period]:
    """One period for "from March to May 1990". In "March and May 1990", March only gets its year."""
    link = " ".join(text.words[first.tokens.stop : second.tokens.start])
    lead = _RANGE_START.search(_before(text, first))
    is_range = link in ("to", "through", "until", "till", "-", "–") or (link == "and" and lead and lead[1] == "between")
    assert first.since
    assert second.until
    if not first.has_year and (is_range or link in ("and", "or", ",")):
        is_earlier = bool(is_range) and first.since.month > second.until.month
        first = replace(first.in_year(max(second.until.year - is_earlier, 2)), has_year=second.has_year)
    if not is_range or (first.since or second.until) > second.until:
        return [first, second]
    return [
        Period(first.since, second.until, second.has_year, range(first.tokens.start - bool(lead), second.tokens.stop))
    ]


def _opened(text: Text, period: Period) -> Period:
    """Apply "since", "before" and their like."""
    since, until, before = period.since, period.until, _before(text, period)
    end = text.ends[period.tokens[-1]]
    assert since
    assert until
    if match := _ONWARDS.match(text.folded, end):
        return Period(since, None, tokens=range(period.tokens.start, _tokens(text, *match.span()).stop))
    after, earlier = min(until, datetime.date.max - DAY) + DAY, max(since, datetime.date.min + DAY) - DAY
    for lead, days in (
        (_FROM, (after if before.endswith("end of ") else since, None)),
        (_UP_TO, (None, until)),
        (_AFTER, (after, None)),
        (_BEFORE, (None, earlier)),
        (_TIME_OF_DAY, (since, until)),
        *([(_RANGE_START, (since, until))] if "and" in text.words[period.tokens.start : period.tokens.stop] else []),
    ):
        if match := lead.search(before):
            return Period(*days, tokens=range(text.token_at(match.start()), period.tokens.stop))
    return period


def _before(text: Text, period: Period) -> str:
    return text.folded[: text.starts[period.tokens.start]]


def _tokens(text: Text, start: int, end: int) -> range:
    return range(text.token_at(start), text.token_at(end - 1) + 1)


def _moved(day: datetime.date, year: int) -> datetime.date:
    return day.replace(year=year, day=min(day.day, whole_month(year, day.month)[1].day))
