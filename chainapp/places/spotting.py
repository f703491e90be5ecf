"""The stretches of a text that may name a place, and what the words around them suggest."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from chainapp.places.entry import Entry, extra_names
from chainapp.places.index import begins_a_name, named
from chainapp.text.lexicon import listed
from chainapp.text.numbers import NUMBER_WORDS
from chainapp.text.periods import MONTHS, WEEKDAYS
from chainapp.text.tokens import Text, key_of, word_set

Cue = Literal["at", "near", "towards"]
_CUES: tuple[Cue, ...] = ("near", "at", "towards")
_INSIDE_NAMES = frozenset("-'.")
_OPENING_ARTICLES = word_set("el la las los le les al an ad ar as n the")
_NAME_LINKS = word_set("de del la el al sur")
_LONGEST_NAME = 11  # tokens
_ORDINARY_ENDINGS = (
    *("ing", "ed", "ion", "ions", "ly", "ers", "ment", "ments", "ity", "ies", "nce", "ness", "ive", "ous", "ts", "ry"),
    *("ure", "ful", "ical", "ism", "dad", "ados", "adas", "iones", "miento", "eurs", "ees"),
)
_DEMONYM_ENDINGS = ("", "s", "e", "es", "ne", "nes", "a", "as", "os")


@dataclass
class Spot:
    tokens: range
    key: str
    entries: tuple[Entry, ...]  # none for a name that the index lacks
    cue: Cue | None = None
    designation: Literal["settlements", "provinces"] | None = None  # as in "the village of X" and "X State"
    reach: range = range(0)  # with its designation
    is_doubtful: bool = False  # an everyday word, or part of a longer name


@cache
def demonyms() -> dict[str, str]:
    """The country for each word for a nationality."""
    return {
        form: country.upper()
        for country, words in extra_names("demonyms").items()
        for word in map(key_of, words)
        for form in (word, *(word.removesuffix("o") + ending for ending in _DEMONYM_ENDINGS[word.endswith("o") :]))
    }


@cache
def _everyday_words(language: str | None) -> frozenset[str]:
    lists = (
        "people",
        "assailants",
        "things",
        "weapons",
        "compass",
        "settlements",
        "provinces",
        "group words",
        "forces",
    )
    words = {words[0] for name in (*lists, "titles", "measures") for words in listed(name, language) if len(words) == 1}
    return frozenset(words | {key_of(word) for words in extra_names("ordinary").values() for word in words})


@cache
def _never_names(language: str | None) -> frozenset[str]:
    function_words = {words[0] for words in listed("function words", language)}
    return frozenset({*function_words, *MONTHS, *WEEKDAYS, *NUMBER_WORDS})


def looks_ordinary(word: str) -> bool:
    """Whether it ends as everyday words do, which is all that is left to go on when letter case is lost."""
    return word.endswith(_ORDINARY_ENDINGS)


class Spotter:
    def __init__(self, text: Text, language: str | None) -> None:
        self.text, self.language = text, language
        self.never_names, self.everyday = _never_names(language), _everyday_words(language)

    def spots(self) -> Iterator[Spot]:
        text, done = self.text, 0
        for index in self._openings():
            if index < done:
                continue
            spot = self._state_code(index) or self._known(index)
            unknown = self._unknown(index) if text.cased or (not spot and self._may_be_cued(index)) else None
            if unknown and (not spot or (spot.is_doubtful and unknown.tokens.stop > spot.tokens.stop)):
                spot = unknown
            if spot:
                done = spot.tokens.stop
                yield spot

    def _may_be_cued(self, index: int) -> bool:
        text = self.text
        is_prefixed = text.word(index - 1) in {"of", "de", "in", "near", "en", "a"}
        return (
            is_prefixed or bool(self._designation_at(index + 1) and text.word(index - 2) == "in")
        ) and not looks_ordinary(text.words[index])

    def _openings(self) -> list[int]:
        text = self.text
        if text.cased:
            return [index for index, start in enumerate(text.starts) if text.raw[start].isupper()]
        return [index for index, word in enumerate(text.words) if word.isalpha()]

    def _state_code(self, index: int) -> Spot | None:
        """ "Gary, IN" and "Albany, N.Y."."""
        text = self.text
        if text.word(index - 1) != "," or len(text.words[index]) > 2 or self.language != "en":
            return None
        stop = (
            index + 3
            if text.word(index + 1) == "." and len(text.word(index + 2)) == 1 == len(text.words[index])
            else index + 1
        )
        code = "".join(text.words[index:stop:2])
        if code in self.never_names and not (text.cased and text.raw[text.starts[index] : text.ends[index]].isupper()):
            return None
        entries = tuple(entry for entry in named(f"us {code}") if entry.kind == "province")
        return Spot(range(index, stop), code, entries, reach=range(index, stop), is_doubtful=True) if entries else None

    def _known(self, first: int) -> Spot | None:
        """The longest name in the index that starts here."""
        text, key, found = self.text, "", None
        if text.words[first] in self.never_names and text.words[first] not in _OPENING_ARTICLES:
            return None
        for index in range(first, min(first + _LONGEST_NAME, text.sentence_around(first).stop)):
            word = text.words[index]
            if word in _INSIDE_NAMES:
                continue
            if not word.isalpha():
                break
            key = f"{key} {word}" if key else word
            if key not in self.never_names and named(key) and self._is_whole(first, index + 1):
                found = range(first, index + 1), key
            if not begins_a_name(key):
                break
        if not found or listed("not places", self.language).end_of(text, first) >= found[0].stop:
            return None
        spot = self._described(found[0], found[1], named(found[1]))
        if spot.key in demonyms() and spot.entries[0].kind != "country" and not spot.designation:
            return None
        spot.is_doubtful = self._is_everyday(spot) or self._is_inside_name(spot)
        return spot

    def _is_whole(self, first: int, stop: int) -> bool:
        text = self.text
        if text.words[first] == "the" and stop - first > 1 and not named(" ".join(text.words[first:stop]))[:1]:
            return False
        if text.words[first] == "the":
            return named(" ".join(text.words[first:stop]))[0].is_main_name and text.words[stop - 1] not in self.everyday
        return not text.cased or text.capitalised(stop - 1) or text.word(stop - 2) in {"-", "'"}

    def _is_everyday(self, spot: Spot) -> bool:
        if spot.entries[0].kind == "country" and self.text.cased:
            return False
        return spot.key in self.everyday or (len(spot.key) <= 2 and spot.entries[0].kind != "country")

    def _is_inside_name(self, spot: Spot) -> bool:
        """Whether it belongs to the name of a person, a street or a group."""
        text, first, stop = self.text, spot.reach.start, spot.reach.stop
        if listed("titles", self.language).ending_at(text, first - (text.word(first - 1) == "."), 3):
            return True
        if self.language == "en" and listed("not places", "en").at(text, stop) and text.word(stop) != "news":
            return text.word(stop) not in {"hospital", "hotel", "university"} or text.capitalised(stop)
        if not text.cased:
            return False
        sentence = text.sentence_around(first)
        is_glued = text.word(stop) == "-" and text.starts[stop] == text.ends[stop - 1] and text.capitalised(stop + 1)
        is_glued = is_glued and text.starts[stop + 1] == text.ends[stop]
        follows = first - 1 > sentence.start and self._is_proper(first - 1)
        return is_glued or follows or (stop < sentence.stop and self._is_proper(stop))

    def _is_proper(self, index: int) -> bool:
        word = self.text.words[index]
        return self.text.capitalised(index) and word not in self.never_names and word not in self.everyday_beside_places

    @property
    def everyday_beside_places(self) -> frozenset[str]:
        return _beside_places(self.language)

    def _unknown(self, first: int) -> Spot | None:
        """A name that the index lacks, where the wording leaves no doubt that it is a place."""
        text = self.text
        word = text.words[first]
        if (word in self.never_names and not (text.cased and word in _OPENING_ARTICLES)) or word in demonyms():
            return None
        stop = self._end_of_name(first)
        key = " ".join(word for word in text.words[first:stop] if word.isalpha())
        spot = self._described(range(first, stop), key, ())
        is_ordinary = all(word in self.everyday or word in self.never_names for word in key.split())
        others = ("not places", "group words", "things", "titles")
        if is_ordinary or any(
            listed(name, self.language).occur_in(text, range(first, stop + (not text.cased))) for name in others
        ):
            return None
        is_acronym = text.cased and text.span(first, stop).text.isupper()
        is_cued = spot.cue in {"at", "near"} and text.word(first - 1) not in {"the", "on", "l", "'"}
        is_owner = text.word(stop) == "'" or listed("things", self.language).at(text, stop)
        return spot if not is_acronym and (spot.designation or (is_cued and not is_owner)) else None

    def _end_of_name(self, first: int) -> int:
        text, stop = self.text, first + 1
        limit = min(first + (7 if text.cased else 3), text.sentence_around(first).stop)
        while stop < limit:
            word = text.words[stop]
            is_link = (
                word in {"-", "'"} and text.starts[stop] == text.ends[stop - 1] and text.word(stop + 1) != "s"
            ) or (word in _NAME_LINKS and self.language != "fr")
            at = stop + is_link
            following = text.word(at)
            if at >= limit or not following.isalpha() or following in self.never_names or self._designation_at(at):
                break
            if not (text.capitalised(at) if text.cased else is_link or text.words[stop - 1] in {"san", "santa"}):
                break
            stop = at + 1
        return stop

    def _designation_at(self, index: int) -> Literal["settlements", "provinces"] | None:
        word = self.text.word(index)
        if word in listed("provinces", self.language):
            return "provinces"
        return "settlements" if word in listed("settlements", self.language) else None

    def _described(self, tokens: range, key: str, entries: tuple[Entry, ...]) -> Spot:
        text, first, stop = self.text, tokens.start, tokens.stop
        designation = (
            self._designation_at(stop) if self.language == "en" and stop < text.sentence_around(first).stop else None
        )
        if designation:
            stop += 1
        elif link := listed("of", self.language).ending_at(text, first, 2):
            if (
                designation := self._designation_at(link.start - 1)
                or (self.language != "en" and self._designation_at(link.start - 2))
                or None
            ):
                first = link.start - 1
        elif self.language == "es" and (designation := self._designation_at(first - 1)):
            first -= 1
        return Spot(tokens, key, entries, self._cue(first, bool(designation)), designation, range(first, stop))

    def _cue(self, first: int, is_designated: bool) -> Cue | None:
        """The preposition, which may stand some way off: "in the northern port city of X", "in Nigeria's X"."""
        text = self.text
        floor = max(text.sentence_around(first).start, first - 7)
        for stop in range(first, floor, -1):
            if stop < first and text.word(stop) == "s" and text.word(stop - 1) == "'":
                return "at"
            for cue in _CUES:
                if listed(cue, self.language).ending_at(text, stop, 3):
                    return cue
            word = text.words[stop - 1]
            if text.words[stop - 2 : stop] == ["'", "s"]:
                return "at" if is_designated else None
            if not (
                word in listed("compass", self.language)
                or (is_designated and word.isalpha() and (word not in self.never_names or word in _OPENING_ARTICLES))
            ):
                break
        return None


@cache
def _beside_places(language: str | None) -> frozenset[str]:
    """Words that a heading or a title capitalises next to a place: "Northern Kenya", "Chicago Police"."""
    lists = ("compass", "settlements", "provinces", "forces", "things", "people")
    return frozenset(words[0] for name in lists for words in listed(name, language))
