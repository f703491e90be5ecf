"""The dates that a text mentions, as ranges, resolved against the publisher's own day."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from chainapp.core.loading import loading
from chainapp.events import DateRange, Span
from chainapp.events.comparison import share_a_day
from chainapp.nlp.date_patterns import DIGITS, PATTERNS, DateContext, Reader
from chainapp.nlp.periods import latest_day
from chainapp.nlp.sections import stamps_in
from chainapp.nlp.tokens import Text, word_set

_REACH = 60  # characters on either side of the word that a pattern hangs on
_HEAD = 80  # tokens in which a dateline may stand
_SINCE = word_set("since depuis desde")
_STAMPS = word_set("published posted publié publicado date fecha dated")
_EDITS = word_set("updated modified jour modifié actualizado")
_PREPOSITIONS = word_set("on in of since until by from le du au depuis el del desde al")
_RANGE_WORDS = word_set("to until through - – au al hasta")
_TIME = re.compile(r"[,|\s-]*(?:at |a |a las )?\d\d?[:h.]\d\d(?:\s*[ap]\.?m\.?)?(?: +(?:gmt|utc|[a-z]{1,3}t)\b)?")


class _Section(NamedTuple):
    tokens: range
    day: date | None  # on which it was written
    stamps: frozenset[int]  # the tokens at which its datelines and time stamps start


def own_day(text: Text, published: date | None, language: str | None = None, at: int = 0) -> date | None:
    """The day that "yesterday" counts from, at a token. A dateline gives it as the writer saw it, so it comes first."""
    sections = _sections(text, published, language)
    return sections[bisect_right(sections, at, lo=1, key=lambda section: section.tokens.start) - 1].day


@lru_cache(maxsize=2)
def find_dates(text: Text, published: date | None, language: str | None = None) -> list[DateRange]:
    """Find and normalise a text's dates, in reading order, without those that only say when it was written."""
    dates: list[DateRange] = []
    for section, today, stamps in _sections(text, published, language):
        for found, tokens in _scan(DateContext(text, today, language), section):
            if tokens.start in stamps:
                continue
            is_open = not _SINCE.isdisjoint([*text.before(tokens.start, 2), text.words[tokens.start]])
            if dates and (joined := _join(text, dates[-1], found)):
                dates[-1] = joined
            else:
                dates.append(found.but(end=max(today, found.end)) if is_open and today else found)
    return dates


@lru_cache(maxsize=2)
def _sections(text: Text, published: date | None, language: str | None) -> list[_Section]:
    """The runs of tokens between the stamps of `nlp.sections`. Most texts are one."""
    sections, start, day = [], 0, published
    for stamp, next_day in stamps_in(text.raw):
        if tokens := range(start, text.token_at(stamp.start)):
            sections.append(_read_head(DateContext(text, day, language), tokens))
        start, day = text.token_at(stamp[-1]) + 1, next_day
    sections.append(_read_head(DateContext(text, day, language), range(start, len(text.words))))
    return sections


def _read_head(setting: DateContext, section: range) -> _Section:
    text, written, stamps = setting.text, None, set()
    for found, tokens in _scan(setting, section[:_HEAD]):
        if found.start == found.end and any(text.words[i][0].isdigit() for i in tokens) and _is_stamp(text, tokens):
            stamps.add(tokens.start)
            if _EDITS.isdisjoint(text.before(tokens.start, 3)):
                written = written or found.end
    return _Section(section, written or setting.own_day, frozenset(stamps))


def _is_stamp(text: Text, tokens: range) -> bool:
    before = text.before(tokens.start, 3)
    if not (_STAMPS | _EDITS).isdisjoint(before):
        return True
    if before and before[-1] in _PREPOSITIONS and before[-2:-1] != [","]:
        return False
    sentence = text.sentence_around(tokens.start)
    time = _TIME.match(text.folded, text.ends[tokens[-1]])
    last = text.token_at(time.end() - 1) if time else tokens[-1]
    following = text.word(last + 1)
    is_set_apart = last + 1 >= sentence.stop and last + 1 < len(text.words)
    is_labelled = following == ":" and before[-1:] == [","]  # "KATHMANDU, May 15:", but not a list's "15 May:"
    follows_place = bool(before) and (
        is_labelled or following in {"(", "[", "-", "–", "—"} or text.after(last, 2) == [".", "-"]
    )
    return tokens.start - sentence.start < 12 and (is_set_apart or follows_place)


def _scan(setting: DateContext, tokens: range) -> Iterator[tuple[DateRange, range]]:
    text, done = setting.text, 0
    words = enumerate(text.words[tokens.start : tokens.stop], tokens.start)
    for index in [i for i, word in words if word in PATTERNS or word[0].isdigit()]:
        if text.starts[index] >= done and (found := _read_at(setting, index, done)):
            done = found[1].end
            setting = replace(setting, last_named=found[0][1] if found[0][0] == found[0][1] else None)
            yield DateRange(*found[0], found[1]), text.tokens_in(found[1])


def _read_at(setting: DateContext, index: int, done: int) -> tuple[tuple[date, date], Span] | None:
    text = setting.text
    word, start, end = text.words[index], text.starts[index], text.ends[index]
    if word[0].isdigit() and len(word) < 4 and text.word(index + 1) not in {"/", "-"}:
        return None
    for pattern, reader in _compiled(DIGITS if word[0].isdigit() else word):
        for match in pattern.finditer(text.folded, max(start - _REACH, done), end + _REACH):
            if match.start() <= start < match.end():
                try:
                    return reader(match, setting), Span.of(text.raw, *match.span())
                except (ValueError, OverflowError):  # no such day, or no day to count from
                    return None
    return None


@cache
@loading()
def _compiled(anchor: str) -> list[tuple[re.Pattern[str], Reader]]:
    return [(re.compile(pattern), reader) for pattern, reader in PATTERNS[anchor]]


def _join(text: Text, first: DateRange, second: DateRange) -> DateRange | None:
    """One date for "28 February to 2 March", "yesterday, 4 March" and "overnight on Monday"."""
    if not (first.span and second.span and first.start and second.start):
        return None
    left, right = text.tokens_in(first.span), text.tokens_in(second.span)
    if right.start - left.stop > 2 or text.sentence_of[left.start] != text.sentence_of[right.start]:
        return None
    between = [word for word in text.words[left.stop : right.start] if word not in {"le", "el"}]
    span = Span.of(text.raw, first.span.start, second.span.end)
    is_between = not {"between", "entre"}.isdisjoint(text.before(left.start, 2))
    if len(between) == 1 and (between[0] in _RANGE_WORDS or is_between):
        start = first.start
        if not re.search(r"\d{4}", first.span.text) and re.search(r"\d{4}", second.span.text):
            start = latest_day(start.month, start.day, second.end)
        return DateRange(start, second.end, span) if start <= second.end else None
    if set(between) <= {",", "(", "on", "de", "del"} and share_a_day(first, second):
        return min(second, first, key=lambda found: found.end - (found.start or found.end)).but(span=span)
    return None
