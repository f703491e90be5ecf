"""The words that questions are made of."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from chainapp.nlp.inflection import noun_forms
from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.stems import stem, stemmed, stems_of
from chainapp.nlp.tokens import analyse
from chainapp.nlp.word_lists import listed, read_lists

KILLING, WOUNDING, ATTACK = "killing", "wounding", "attack"
_LISTS = Path(__file__).with_name("wording.ini")


@dataclass(frozen=True)
class Cue:
    """A kind of happening that a question names."""

    meanings: tuple[str, ...]  # types of event, or KILLING or WOUNDING
    words: tuple[str, ...]  # the ways of saying it

    @property
    def is_loose(self) -> bool:
        """Whether it says little of the event's type."""
        return self.meanings[0] in (KILLING, WOUNDING, ATTACK)

    def bears_out(self, asked: "Cue") -> bool:
        return self.meanings[0] in asked.meanings or asked.meanings[0] in self.meanings


def is_stop_word(word: str) -> bool:
    return not word[0].isalnum() or word in listed("function words", "en")


def lists_in(section: str) -> dict[str, list[str]]:
    return read_lists(_LISTS)[section]


def words_for(section: str, name: str = "words") -> list[str]:
    return lists_in(section).get(name, [])


@cache
def listed_stems(section: str) -> frozenset[str]:
    return frozenset(map(stem, words_for(section)))


@lru_cache(maxsize=1000)
def forms_of(word: str) -> frozenset[str]:
    """A noun in the singular and the plural, with the other nouns for the same people."""
    guesses = (word, word[:-1], word[:-2], word[:-3] + "y", word[:-3] + "man")
    forms = {form for one in guesses if one and (word,) in (pair := noun_forms((one,), "en")) for (form,) in pair}
    same = (nouns for nouns in lists_in("same people").values() if not forms.isdisjoint(nouns))
    return frozenset(forms).union(*same)


@lru_cache(maxsize=4)
def cues(types: tuple[str, ...] = ()) -> PhraseMatcher[Cue]:
    """A matcher for cue words in a `stemmed` text. The name of each of a desk's own `types` is a cue for it."""
    entries = [Cue((name,), (name,)) for name in types]
    entries += [Cue(tuple(name.split("/")), tuple(words)) for name, words in lists_in("cues").items()]
    return PhraseMatcher((stems_of(word), cue) for cue in entries for word in cue.words)


def cue_for(word: str) -> Cue | None:
    found = cues().at(stemmed(analyse(word)), 0)
    return found[1] if found else None
