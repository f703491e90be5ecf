"""Where sentences end, in text that may be in capitals or hard-wrapped."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

_STOPS = frozenset(".!?…。")
_CLOSERS = frozenset("\"')]")
_TITLES_AND_SHORT_FORMS = """
    mr mrs ms dr dra prof st ste mt ft gen col lt sgt capt cpl maj cmdr adm brig pvt det insp supt gov sen rep rev fr
    msgr mgr jr sr sra srta mme mlle gral cnel tte lic ing vs approx ave av blvd rd inc corp co dept
    jan feb apr aug sep sept oct nov dec janv fevr
    ala ariz calif colo conn fla ga ind kan ky md mich minn mo neb nev okla pa tenn tex va vt wis wyo
"""
_ABBREVIATIONS = frozenset(_TITLES_AND_SHORT_FORMS.split())
_OPENING_WORDS = "the he she it they police an there this no one two three officers authorities separately meanwhile"
_OPENERS = frozenset(_OPENING_WORDS.split())
_FRESH_STARTS = _OPENERS | {"a", "at", "on", "in", "un", "une", "una", "des", "les", "au"}
_LEADING_WORDS = ", - ' a an the of in on at to by and or near from with de du des la le les el los las en et y"
_UNFINISHED = frozenset(_LEADING_WORDS.split())
_LINE_BREAK = re.compile(r"[\n\r\f\u2029]\s*")
_FLATTENED_BREAK = re.compile(r"(?<=[a-z0-9)”’]) {2,}(?=[A-Z])")  # where a page's paragraphs were joined by spaces
_WRAPPED_SHARE = 0.75  # of the longest line, which a wrapped line and its next word would reach
_WIDEST_WRAP = 130


def split_sentences(raw: str, words: list[str], starts: list[int], ends: list[int], cased: bool) -> list[range]:
    """The sentences, as ranges of token indexes that cover every token."""
    cuts = {
        0,
        len(words),
        *_after_stops(raw, words, starts, ends, cased),
        *_at_line_breaks(raw, words, starts, ends, cased),
    }
    cuts.update(bisect_left(starts, gap.end()) for gap in _FLATTENED_BREAK.finditer(raw) if cased)
    return [range(first, stop) for first, stop in pairwise(sorted(cuts))]


def _after_stops(raw: str, words: list[str], starts: list[int], ends: list[int], cased: bool) -> Iterator[int]:
    for stop in [index for index, word in enumerate(words) if word in _STOPS]:
        following = stop + 1
        while following < len(words) and words[following] in _CLOSERS and starts[following] == ends[following - 1]:
            following += 1
        if following == len(words) or not stop:
            continue
        previous = words[stop - 1]
        is_initial = len(previous) == 1 and previous.isalpha() and words[stop - 2] != "'"
        if words[stop] == "." and (is_initial or previous in _ABBREVIATIONS):
            is_end = words[following] in _OPENERS
        else:
            # Text taken from web pages often lacks the space between two paragraphs.
            is_new = cased and len(previous) > 1 and raw[starts[following] : ends[following]].istitle()
            is_spaced = starts[following] > ends[following - 1] or words[stop] == "。" or is_new
            is_end = is_spaced and not (cased and raw[starts[following]].islower())
        if is_end:
            yield following


def _at_line_breaks(raw: str, words: list[str], starts: list[int], ends: list[int], cased: bool) -> Iterator[int]:
    """The sentence ends at blank lines and after headings, but not after a line that was merely full."""
    width = min(max(map(len, raw.splitlines()), default=0), _WIDEST_WRAP)
    line_start = 0
    for gap in _LINE_BREAK.finditer(raw):
        length, line_start = gap.start() - line_start, gap.end()
        following = bisect_left(starts, gap.end())
        if not 0 < following < len(words):
            continue
        is_blank = len(gap[0].splitlines()) > 1 and gap[0].count("\n") != 1
        was_full = _WRAPPED_SHARE * width < length + 1 + len(words[following]) and length < _WIDEST_WRAP > width
        is_fresh = words[following] in _FRESH_STARTS and raw[gap.end() : ends[following]].istitle() and cased
        runs_on = (was_full and not is_fresh) or words[following - 1] in _UNFINISHED or raw[gap.end()].islower()
        if is_blank or not runs_on:
            yield following
