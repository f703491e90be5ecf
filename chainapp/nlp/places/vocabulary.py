"""Words that look like the names of places and mostly are not."""

from functools import cache

from chainapp.core.loading import loading
from chainapp.events.comparison import spelling_key
from chainapp.nlp.numbers import NUMBER_WORDS
from chainapp.nlp.periods import MONTHS, WEEKDAYS
from chainapp.nlp.places.entry import extra_names
from chainapp.nlp.word_lists import listed

_DEMONYM_ENDINGS = ("s", "e", "es", "ne", "nes", "a", "as", "os")
_ORDINARY_ENDINGS = (
    *("ing", "ed", "ion", "ions", "ly", "ers", "ment", "ments", "ity", "ies", "nce", "ness", "ive", "ous", "ts", "ry"),
    *("ure", "ful", "ical", "ism", "dad", "ados", "adas", "iones", "miento", "eurs", "ees"),
)


@cache
@loading()
def demonyms() -> dict[str, str]:
    """The country for each word for a nationality."""
    return {
        form: country.upper()
        for country, words in extra_names("demonyms").items()
        for word in map(spelling_key, words)
        for form in (word, *(word.removesuffix("o") + ending for ending in _DEMONYM_ENDINGS))
    }


@cache
@loading()
def function_words(language: str) -> frozenset[str]:
    return _single_words(language, "function words")


@cache
@loading()
def never_names(language: str) -> frozenset[str]:
    return frozenset({*function_words(language), *MONTHS, *WEEKDAYS, *NUMBER_WORDS})


@cache
@loading()
def neighbours_of_places(language: str) -> frozenset[str]:
    """Words that may be capitalised beside a place without making a longer name: "Northern Kenya", "Lagos Police"."""
    lists = ("compass", "settlements", "provinces", "forces", "local police", "things", "people", "assailants")
    return _single_words(language, *lists)


@cache
@loading()
def everyday_words(language: str) -> frozenset[str]:
    ordinary = {spelling_key(word) for words in extra_names("ordinary").values() for word in words}
    listed_elsewhere = _single_words(language, "weapons", "group words", "titles", "measures")
    return neighbours_of_places(language) | listed_elsewhere | ordinary


def looks_ordinary(word: str) -> bool:
    """Whether it ends as everyday words do, which is all that is left to go on when letter case is lost."""
    return word.endswith(_ORDINARY_ENDINGS)


def _single_words(language: str, *lists: str) -> frozenset[str]:
    return frozenset(words[0] for name in lists for words in listed(name, language) if len(words) == 1)
