"""Which language a text is in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache

from chainapp.core.loading import loading
from chainapp.nlp.word_lists import is_english_word

# Words that are frequent in one language and rare in its neighbours. "other" holds those of the neighbours.
_MARKERS = {
    "en": """
        the of and was were with from that has have had said after at by near his their been this not two three on to
        in for an its into as over who killed police yesterday today monday tuesday wednesday thursday friday saturday
        sunday dead injured wounded shot attacked exploded shooting
    """,
    "fr": """
        le les des du et est été ont une dans au aux sur pour avec selon près deux trois qui ce cette sont pas lors à
        hier lundi mardi mercredi jeudi vendredi samedi dimanche morts blessés tué tués après contre attentat attaque
        incendie fusillade grève
    """,
    "es": """
        el los las del y una fue fueron según con tras este hubo ayer personas murieron heridos muertos había hoy
        lunes martes miércoles jueves viernes dejó policía deja dejan asesinan matan mueren detienen hallan
        balacera tiroteo
    """,
    "other": """
        não do da das em uma com foi foram ao pelo pela um il di che della nel sono è alla amb els dels i va der die
        und ist im ein eine mit von het een van zijn bij og och att det på ett dan yang wa ya ve bir și în się
    """,
}
_LANGUAGE_OF = {word: language for language, words in _MARKERS.items() for word in words.split()}
_ALSO_ENGLISH = {"die", "van"}
_SAMPLE = 2000  # characters
# What py3langid's scores must be beaten by before a rarer language is believed. It matters only on a few words.
_HEAD_START = {"en": 8.0, "fr": 6.0, "es": 6.0}
_FEW_WORDS = 3


def identify(text: str) -> str:
    """The ISO 639 code of a text's language. Text with no letters counts as English, which needs no translation."""
    sample = unicodedata.normalize("NFC", text[:_SAMPLE])
    written = re.findall(r"[^\W\d_]+", sample)
    words = [word.lower() for word in written]
    if not words:
        return "en"
    # The model takes half a second to load, so it is kept for the texts that leave a doubt.
    return _by_markers(words) or _by_dictionary(written) or _by_model(sample.lower(), words)


def _by_markers(words: list[str]) -> str | None:
    votes = Counter(_LANGUAGE_OF[word] for word in set(words) if word in _LANGUAGE_OF)
    [(language, count)] = votes.most_common(1) or [("other", 0)]
    is_clear = count >= max(2, 3 * (votes.total() - count))
    is_frequent = sum(_LANGUAGE_OF.get(word) == language for word in words) >= len(words) / 12
    return language if language != "other" and is_clear and is_frequent else None


def _by_dictionary(written: list[str]) -> str | None:
    """Identify by dictionary a heading such as "Gunmen kill 12 in Zamfara", whose names would mislead the model."""
    words = [word.lower() for word in written]
    common = [word for word in written if word.islower()]  # where case tells them from names
    telling = [words[0], *common] if common else words
    if any(_LANGUAGE_OF.get(word, "en") != "en" and word not in _ALSO_ENGLISH for word in telling):
        return None
    known = {word for word in words if is_english_word(word) or _LANGUAGE_OF.get(word) == "en"}
    has_only_names_besides = any(map(is_english_word, common)) and all(word in known or word == "a" for word in common)
    is_mostly_known = any(map(is_english_word, known)) and sum(word in known for word in words) > len(words) / 2
    return "en" if has_only_names_besides or is_mostly_known else None


def _by_model(sample: str, words: list[str]) -> str:
    is_scant = len(words) <= _FEW_WORDS and sample.isascii()
    scores = {code: score for code, score in _ranker()(sample) if not is_scant or code in _HEAD_START}
    marked = {_LANGUAGE_OF[word] for word in words if word in _LANGUAGE_OF}
    if not any(map(is_english_word, words)):
        marked.discard("en")  # "in" is as much German or Italian
    return max(scores, key=lambda code: scores[code] + _HEAD_START.get(code, 0) * (2 if marked == {code} else 1))


@cache
@loading()
def _ranker() -> Callable[[str], list[tuple[str, float]]]:
    import py3langid

    py3langid.rank("a")  # its first call loads the model
    return py3langid.rank
