"""The proper names of groups and people."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.triggers import LISTS
from chainapp.places.spotting import demonyms
from chainapp.text.lexicon import listed, read_lists
from chainapp.text.numbers import NUMBER_WORDS
from chainapp.text.periods import MONTHS, WEEKDAYS
from chainapp.text.phrases import Phrases
from chainapp.text.tokens import word_set, words_of

_LINKS = word_set("of for the de du des del la las los l d ' - al el bin y et pour por para")
_LONGEST = 10  # tokens


@dataclass(frozen=True)
class Name:
    tokens: range
    is_group: bool
    is_known: bool = False  # to the desk, or as an armed group
    actor: str | None = None


def register_of(actors: Mapping[str, str]) -> Phrases[str | None]:
    """Known names, each with the name that the desk's register gives it."""
    return Phrases([*_shipped_groups(), *((words_of(alias), name) for alias, name in actors.items())])


@cache
def _shipped_groups() -> list[tuple[tuple[str, ...], str | None]]:
    return [(words_of(name), None) for name in read_lists(LISTS / "groups.ini")["groups"]["names"]]


def names_in(reading: Reading, tokens: range, register: Phrases[str | None]) -> Iterator[Name]:
    """From left to right."""
    text, done = reading.text, tokens.start
    places = {mention.tokens.start: mention.tokens.stop for mention in reading.places.within(tokens)}
    for index in tokens:
        if index < done:
            continue
        known = register.at(text, index)
        stop = min(_end_of_name(reading, index), tokens.stop)
        if (
            known
            and (known[0].stop >= stop or known[1])
            and (text.capitalised(index) or not text.cased or len(text.words[index]) > 4 or len(known[0]) > 1)
        ):
            done = known[0].stop
            yield Name(known[0], is_group=True, is_known=True, actor=known[1])
        elif stop > index:
            done = stop
            is_group = reading.has("group words", range(index, stop)) and stop - index > 1
            is_acronym = (
                text.cased
                and stop - index <= 2
                and text.span(index, stop).text.isupper()
                and len(text.words[index]) > 1
            )
            if places.get(index, 0) < stop and (text.cased or is_group or stop - index > 1):
                yield Name(range(index, stop), is_group or is_acronym)


def _end_of_name(reading: Reading, first: int) -> int:
    """The token after the name that starts here, or `first` if none does."""
    text = reading.text
    if not text.cased:
        return _end_without_capitals(reading, first)
    if not text.capitalised(first) or _is_plain(reading, first):
        return first
    is_common = any(reading.starts(name, first) for name in ("titles", "people", "assailants", "modifiers"))
    stop = index = first + 1
    while index < min(first + _LONGEST, text.sentence_around(first).stop):
        if (
            text.capitalised(index)
            and text.words[index] not in WEEKDAYS
            and (text.words[index] in _LINKS or not _is_function_word(reading, index))
        ):
            stop = index + 1
        elif (text.words[index] not in _LINKS and text.words[index - 1 : index + 1] != ["'", "s"]) or (
            text.words[index] not in "-'"
            and not (reading.has("group words", range(first, index)) or text.words[index] in {"de", "del", "al", "bin"})
        ):
            break
        index += 1
    is_group = reading.has("group words", range(first, stop))
    is_opening_word = (
        stop == first + 1 and first == text.sentence_around(first).start and not text.span(first, stop).text.isupper()
    )
    return first if is_opening_word or ((is_common or text.words[first] in demonyms()) and not is_group) else stop


def _end_without_capitals(reading: Reading, first: int) -> int:
    """A person after a title, or the words before "front" or "movement"."""
    text = reading.text
    stop = first
    while (
        stop < first + 6
        and text.word(stop).isalpha()
        and not _is_plain(reading, stop)
        and not text.words[stop].endswith("ed")
    ):
        stop += 1
    groups = (
        [tokens.stop for tokens in reading.found("group words", range(first + 2, stop))] if stop > first + 2 else []
    )
    if groups and text.word(first - 1) == "the":
        return groups[-1]
    is_titled = stop > first + 1 and reading.precedes("titles", first) and not reading.starts("titles", first)
    return min(stop, first + 3) if is_titled else first


def _is_function_word(reading: Reading, index: int) -> bool:
    return reading.text.words[index] in listed("function words", reading.language)


def _is_plain(reading: Reading, index: int) -> bool:
    word = reading.text.words[index]
    return _is_function_word(reading, index) or word in WEEKDAYS or word in MONTHS or word in NUMBER_WORDS
