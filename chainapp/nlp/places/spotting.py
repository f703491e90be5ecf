"""Toponym recognition: finding the stretches of a text that may name a place."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from chainapp.nlp.places.entry import FAMOUS
from chainapp.nlp.places.index import begins_a_name, named, opens_a_name
from chainapp.nlp.places.spots import Spot, designation_at, spot_of
from chainapp.nlp.places.vocabulary import (
    demonyms,
    everyday_words,
    function_words,
    looks_ordinary,
    neighbours_of_places,
    never_names,
)
from chainapp.nlp.tokens import word_set
from chainapp.nlp.word_lists import is_english_word
from chainapp.nlp.wording import Wording

_INSIDE_NAMES = frozenset("-'.")
_OPENING_ARTICLES = word_set("el la las los le les al an ad ar as n the")
_LINKS = word_set("de del al el")
_PLAIN_CUES = {"en": word_set("of in near"), "fr": word_set("de à"), "es": word_set("de en")}
_LONGEST_NAME = 11  # tokens
_LONGEST_UNKNOWN_NAME = 7


class Spotter:
    def __init__(self, wording: Wording) -> None:
        self.wording, self.text = wording, wording.text
        self.never_names, self.everyday = never_names(wording.language), everyday_words(wording.language)
        # A month or a number may open a longer name, as in Mar del Plata.
        self.closed = function_words(wording.language) - _OPENING_ARTICLES
        self.plain_cues = _PLAIN_CUES[wording.language]

    def spots(self) -> Iterator[Spot]:
        done = 0
        for index in self._openings:
            if index < done:
                continue
            spot = self._state_code(index) or self._known(index)
            is_open = not spot or (spot.is_embedded and spot.entries[0].prominence < FAMOUS)
            if is_open and (unknown := self._unknown(index)):
                spot = unknown if not spot or unknown.tokens.stop > spot.tokens.stop else spot
            if spot:
                done = spot.tokens.stop
                yield spot

    @cached_property
    def _openings(self) -> list[int]:
        text = self.text
        if text.cased:
            return [index for index, start in enumerate(text.starts) if text.raw[start].isupper()]
        open_words = {word for word in set(text.words) - self.closed if word.isalpha()}
        known = set(filter(opens_a_name, open_words))
        foreign = {word for word in open_words - known if not self._is_common(word)}
        return [
            index
            for index, word in enumerate(text.words)
            if word in known or (word in foreign and self._is_after_cue(index))
        ]

    def _is_common(self, word: str) -> bool:
        """Whether a word is an everyday one by its spelling alone, for text without capitals."""
        is_english = self.wording.language == "en" and is_english_word(word)
        return is_english or word in self.never_names or word in demonyms() or looks_ordinary(word)

    def _is_after_cue(self, index: int) -> bool:
        word = self.text.word
        return word(index - 1) in self.plain_cues or (
            word(index - 2) == "in" and bool(designation_at(self.wording, index + 1))
        )

    def _state_code(self, index: int) -> Spot | None:
        """A US state given by its abbreviation, as in "Gary, IN" and "Albany, N.Y."."""
        text, word = self.text, self.text.words[index]
        if len(word) > 2 or text.word(index - 1) != "," or self.wording.language != "en":
            return None
        is_dotted = len(word) == 1 and text.word(index + 1) == "." and len(text.word(index + 2)) == 1
        tokens = range(index, index + (3 if is_dotted else 1))
        code = "".join(text.words[index : tokens.stop : 2])
        if code in self.never_names and not (text.cased and text.span(index, index + 1).text.isupper()):
            return None
        entries = tuple(entry for entry in named(f"us {code}") if entry.kind == "province")
        return Spot(tokens, code, entries, tokens, is_embedded=True) if entries else None

    def _known(self, first: int) -> Spot | None:
        has_article = self.wording.language == "fr" and self.text.word(first - 1) in {"au", "du"}  # "au Caire"
        found = (has_article and self._longest_known(first, "le")) or self._longest_known(first)
        if not found or self.wording.end_of("not places", first) >= found[0].stop:
            return None
        spot = spot_of(self.wording, *found, named(found[1]))
        is_county = spot.designation and self.text.word(spot.reach[-1]) == "county"
        if is_county and all(entry.kind == "town" for entry in spot.entries):  # not the town of that name
            return Spot(spot.reach, f"{spot.key} county", (), spot.reach, spot.cue, "provinces")
        is_country = spot.entries[0].kind == "country"
        is_adjective = spot.key in demonyms() or spot.key in self.wording.phrases("compass")
        if is_adjective and not (is_country or spot.designation == "provinces"):
            return None
        is_short = (len(spot.key) <= 2 or self._is_acronym(spot)) and not is_country
        spot.is_everyday = is_short or (spot.key in self.everyday and not (is_country and self.text.is_cased_at(first)))
        spot.is_embedded = self._is_embedded(spot) or self._is_surname(spot)
        return spot

    def _longest_known(self, first: int, key: str = "") -> tuple[range, str] | None:
        text, found = self.text, None
        if text.words[first] in self.closed:
            return None
        for index in range(first, min(first + _LONGEST_NAME, len(text.words))):
            word = text.words[index]
            if word in _INSIDE_NAMES:
                continue
            if not word.isalpha() or text.sentence_of[index] != text.sentence_of[first]:
                break
            key = f"{key} {word}" if key else word
            if key not in self.never_names and named(key) and self._can_end(first, index, key):
                found = range(first, index + 1), key
            if not begins_a_name(key):
                break
        return found

    def _can_end(self, first: int, last: int, key: str) -> bool:
        text = self.text
        if text.words[first] == "the":  # The Hague, but not the dozens of nicknames such as The City
            return named(key)[0].is_main_name and text.words[last] not in self.everyday
        if last > first and text.words[last] in self.never_names and not named(key)[0].is_main_name:
            return False  # "Guatemala By" is Danish, and "US IN" is the index's own key for Indiana
        return not text.cased or text.capitalised(last) or text.word(last - 1) in _INSIDE_NAMES

    def _is_embedded(self, spot: Spot) -> bool:
        text, wording, first, stop = self.text, self.wording, spot.reach.start, spot.reach.stop
        sentence = text.sentence_around(first)
        if wording.precedes("titles", first - (text.word(first - 1) == ".")) and first > sentence.start:
            return True
        if wording.precedes("before a street", wording.skip_back(first, "compass")):
            return True
        if wording.language == "en" and stop < sentence.stop and wording.starts("not places", stop):
            return text.capitalised(stop) if text.cased else not wording.starts("things", stop)
        has_hyphen = text.word(stop) == "-" and text.is_glued(stop) and text.is_glued(stop + 1)
        if has_hyphen and wording.starts("after a hyphen", stop + 1):  # "a Singapore-bound flight"
            return True
        is_arabic = text.word(stop) in {"al", "el"} and text.word(stop + 1) == "-"  # "Ain al-Asad"
        is_compound = is_arabic or (has_hyphen and self._is_proper(stop + 1))
        follows_name = first - 1 > sentence.start and self._is_proper(first - 1)
        return text.is_cased_at(first) and (
            is_compound or follows_name or (stop < sentence.stop and self._is_proper(stop))
        )

    def _is_acronym(self, spot: Spot) -> bool:
        text, first = self.text, spot.tokens.start
        is_inside = text.is_cased_at(first) and (first > text.sentence_around(first).start or not spot.entries)
        return is_inside and len(spot.key) <= 4 and text.span(first, spot.tokens.stop).text.isupper()

    def _is_surname(self, spot: Spot) -> bool:
        """Whether the word was a surname earlier: after "Ernest Jasper", a bare "Jasper" is the man."""
        is_bare = self.text.cased and not (spot.is_located or self.wording.starts("local police", spot.reach.stop))
        return is_bare and spot.entries[0].prominence < FAMOUS and spot.key in self._second_names

    @cached_property
    def _second_names(self) -> set[str]:
        text = self.text
        pairs = (second for first, second in pairwise(self._openings) if second == first + 1)
        return {text.words[at] for at in pairs if text.is_cased_at(at) and self._is_given_name(at - 1)}

    def _is_given_name(self, index: int) -> bool:
        is_opening = index == self.text.sentence_around(index).start
        return self._is_proper(index) and not (is_opening and is_english_word(self.text.words[index]))

    def _is_proper(self, index: int) -> bool:
        word = self.text.word(index)
        if self.text.capitalised(index) and self.text.words[index + 1 : index + 3] == ["'", "s"]:
            return word not in self.never_names  # "Comer Children's Hospital"
        is_common = word in self.never_names or word in neighbours_of_places(self.wording.language)
        return self.text.capitalised(index) and not is_common and word not in demonyms()

    def _unknown(self, first: int) -> Spot | None:
        """A name that the index lacks, where the wording suggests a place."""
        text, wording = self.text, self.wording
        if not self._may_open_unknown(first):
            return None
        tokens = range(first, self._end_of_unknown(first))
        words = [word for word in text.words[first : tokens.stop] if word.isalpha()]
        if all(word in self.everyday or word in self.never_names for word in words):
            return None
        if wording.precedes("before a street", wording.skip_back(first, "compass")):
            return None
        with_next = range(first, tokens.stop + (not designation_at(self.wording, tokens.stop)))
        if wording.has_any(with_next, "not places", "things") or wording.has_any(tokens, "group words", "titles"):
            return None
        spot = spot_of(self.wording, tokens, " ".join(words), ())
        if self.wording.has("offices", spot.reach) and all(map(is_english_word, words)):
            return None  # "the Department of Recreation"
        is_owner = text.word(tokens.stop) == "'"
        is_cued = spot.is_located and (bool(spot.designation) or text.word(first - 1) not in {"the", "on", "l", "'"})
        may_be_qualified = text.is_cased_at(first) and text.word(tokens.stop) == ","
        return spot if (is_cued or may_be_qualified) and not (is_owner or self._is_acronym(spot)) else None

    def _may_open_unknown(self, first: int) -> bool:
        text, word = self.text, self.text.words[first]
        if text.is_cased_at(first):
            is_closed = word in self.never_names or self.wording.starts("compass", first)
            return word not in demonyms() and (not is_closed or word in _OPENING_ARTICLES - {"the", "an", "as"})
        return not self._is_common(word) and self._is_after_cue(first)

    def _end_of_unknown(self, first: int) -> int:
        text, stop = self.text, first + 1
        limit = min(first + _LONGEST_UNKNOWN_NAME, text.sentence_around(first).stop)
        while stop < limit:
            is_joint = text.words[stop] in {"-", "'"} and text.is_glued(stop) and text.word(stop + 1) != "s"
            is_link = is_joint or (text.words[stop] in _LINKS and self.wording.language == "en")
            at = stop + is_link + (is_link and not is_joint and text.word(stop + 1) == "-")
            if (
                at >= limit
                or not text.words[at].isalpha()
                or text.words[at] in self.never_names
                or designation_at(self.wording, at)
            ):
                break
            if not (text.capitalised(at) if text.is_cased_at(at) else is_link or self._ends_the_phrase(at)):
                break
            stop = at + 1
        return stop

    def _ends_the_phrase(self, index: int) -> bool:
        word = self.text.words[index]
        is_foreign = self.wording.language == "en" and not is_english_word(word)
        return (is_foreign or self.text.word(index + 1) == ",") and not (looks_ordinary(word) or word in self.everyday)
