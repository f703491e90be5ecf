"""A stretch of text that may name a place, with what the words around it suggest."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from chainapp.core.loading import loading
from chainapp.nlp.places.entry import PlaceEntry
from chainapp.nlp.places.vocabulary import never_names
from chainapp.nlp.word_lists import listed
from chainapp.nlp.wording import Wording

Cue = Literal["at", "near", "towards"]
Designation = Literal["settlements", "provinces"]
_CUES: tuple[Cue, ...] = ("near", "at", "towards")
_DESIGNATIONS: tuple[Designation, ...] = ("provinces", "settlements")
_FURTHEST_CUE = 7  # tokens


@dataclass
class Spot:
    tokens: range
    key: str
    entries: tuple[PlaceEntry, ...]  # none for a name that the index lacks
    reach: range  # with its designation
    cue: Cue | None = None
    designation: Designation | None = None  # as in "the village of X" and "X State"
    is_everyday: bool = False  # "Reading", "Victoria"
    is_embedded: bool = False  # in the name of a person, a street or a group

    @property
    def is_doubtful(self) -> bool:
        return self.is_everyday or self.is_embedded

    @property
    def is_located(self) -> bool:
        """Whether the wording treats it as a place."""
        return self.cue in {"at", "near"} or bool(self.designation)


@cache
@loading()
def _designations(language: str) -> dict[str, Designation]:
    return {words[0]: name for name in reversed(_DESIGNATIONS) for words in listed(name, language) if len(words) == 1}


def designation_at(wording: Wording, index: int) -> Designation | None:
    return _designations(wording.language).get(wording.text.word(index))


def spot_of(wording: Wording, tokens: range, key: str, entries: tuple[PlaceEntry, ...]) -> Spot:
    designation, reach = _designated(wording, tokens)
    cue = "at" if _is_struck(wording, tokens) else _cue(wording, reach.start, bool(designation))
    return Spot(tokens, key, entries, reach, cue, designation)


def _is_struck(wording: Wording, tokens: range) -> bool:
    """Whether the name is a verb's target, as in "shelled Laiza". One of two words that is "hit" may be a person."""
    if not wording.text.is_cased_at(tokens.start):
        return False
    return wording.precedes("besets", tokens.start) or (len(tokens) == 1 and wording.precedes("strikes", tokens.start))


def _designated(wording: Wording, tokens: range) -> tuple[Designation | None, range]:
    first, stop = tokens.start, tokens.stop
    is_english = wording.language == "en"
    is_in_sentence = stop < wording.text.sentence_around(first).stop
    if (
        is_english
        and is_in_sentence
        and not wording.has("local police", range(stop, stop + 2))
        and (designation := designation_at(wording, stop))
    ):
        return designation, range(first, stop + 1)
    if wording.text.word(stop) == "," and (designation := _in_apposition(wording, stop + 1)):
        return designation, tokens
    link = wording.skip_back(first, "of")
    candidates = [link - 1] if link < first or not is_english or wording.text.word(first - 1) == "county" else []
    if link < first and not is_english and not wording.precedes("near", first):
        candidates.append(link - 2)  # "la ville libanaise de"
    found = ((designation_at(wording, index), range(index, stop)) for index in candidates)
    return next((pair for pair in found if pair[0]), (None, tokens))


def _in_apposition(wording: Wording, first: int) -> Designation | None:
    """The word for a kind of place in apposition to the name, as in "Kwelo, a remote village"."""
    is_described = wording.starts("indefinite", first)
    return designation_at(wording, wording.skip(first + 1, "compass", "modifiers")) if is_described else None


def _cue(wording: Wording, first: int, is_designated: bool) -> Cue | None:
    """The preposition, which may stand some way off: "in the northern port city of X", "in Nigeria's X State"."""
    text = wording.text
    for stop in range(first, max(text.sentence_around(first).start, first - _FURTHEST_CUE), -1):
        for cue in _CUES:
            if wording.precedes(cue, stop):
                return cue
        word = text.words[stop - 1]
        if text.words[stop - 2 : stop] == ["'", "s"]:
            return "at" if is_designated else None
        is_description = is_designated and word.isalpha() and word not in never_names(wording.language)
        if not (is_description or word in wording.phrases("compass") or word in wording.phrases("articles")):
            break
    return None
