"""Events over time, in bars of a length that suits their span."""

import calendar
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from chainapp.search.filters import BY_END, EventFilter
from chainapp.search.tally import tally

MAX_BARS = 120
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}


@dataclass
class Bar:
    first: date
    last: date
    dated: float = 0  # events whose whole date lies in the bar
    vague: float = 0  # events that can have happened no later than this bar, and perhaps before it

    @property
    def events(self) -> float:
        return self.dated + self.vague

    def of(self, wanted: EventFilter) -> EventFilter:
        """The filter narrowed to this bar's events. The bar in which it ends also has those that run on past it."""
        since = max(self.first, wanted.since or self.first)
        if wanted.until and wanted.until <= self.last:
            return replace(wanted, since=since)
        return replace(wanted, since=since, until=self.last, dates=BY_END)


@dataclass(frozen=True)
class Timeline:
    unit: str
    bars: list[Bar]
    undated: float
    total: float
    estimated: bool


def timeline(wanted: EventFilter, exact: bool = False) -> Timeline:
    found = tally(wanted, "date_start", "date_end", exact=exact)
    dates = [(start, end, count) for (start, end), count in found.counts.items() if end]
    undated = found.counts.get((None, None), 0)
    if not dates:
        return Timeline("", [], undated, found.total, found.estimated)
    last = wanted.until or max(end for _, end, _ in dates)
    first = wanted.since or min(last, *(end for _, end, _ in dates))
    unit, bars = _bars(first, last)
    ends = [bar.last for bar in bars]
    for start, end, count in dates:
        bar = bars[bisect_left(ends, min(end, last))]
        if start and bar.first <= start and end <= bar.last:
            bar.dated += count
        else:
            bar.vague += count
    return Timeline(unit, bars, undated, found.total, found.estimated)


def _bars(first: date, last: date) -> tuple[str, list[Bar]]:
    days = (last - first).days + 1
    lengths = _DAYS | {unit: months * 30.44 for unit, months in _MONTHS.items()}
    unit = next(unit for unit, length in lengths.items() if days / length <= MAX_BARS)
    periods = _of_days(first, last, _DAYS[unit]) if unit in _DAYS else _of_months(first, last, _MONTHS[unit])
    return unit, list(periods)


def _of_days(first: date, last: date, length: int) -> Iterator[Bar]:
    aligned = first.toordinal() - first.weekday() % length  # weeks start on Monday
    for day in range(aligned, last.toordinal() + 1, length):
        yield Bar(date.fromordinal(day), date.fromordinal(min(day + length - 1, date.max.toordinal())))


def _of_months(first: date, last: date, length: int) -> Iterator[Bar]:
    start, stop = (day.year * 12 + day.month - 1 for day in (first, last))
    for index in range(start - start % length, stop + 1, length):
        year, month = divmod(max(index, 12), 12)  # there is no year 0
        last_year, last_month = divmod(index + length - 1, 12)
        last_day = calendar.monthrange(last_year, last_month + 1)[1]
        yield Bar(date(year, month + 1, 1), date(last_year, last_month + 1, last_day))
