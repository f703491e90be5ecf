"""Undoing what typesetting does to words: ligatures, soft hyphens, loose accents and breaks at the end of a line."""

import re
import unicodedata
from functools import cache

from chainapp.core.folding import fold
from chainapp.nlp.numbers import NUMBER_WORDS
from chainapp.nlp.word_lists import is_english_word

_LINE_END = r"[ \t]*(?:\r\n?|\n)[ \t]*"
_INVISIBLE = re.compile(rf"\xad(?:{_LINE_END})?|[\u200b\u2060\ufeff]")
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdef\ufe70-\ufefc]+")  # ligatures, and the joined shapes of Arabic letters
_WORD = r"[^\W\d_]++"
_HYPHEN_AT_LINE_END = re.compile(rf"[-‐]{_LINE_END}")
_BROKEN_WORD = re.compile(rf"\b(?P<left>{_WORD}){_HYPHEN_AT_LINE_END.pattern}(?P<right>{_WORD})")
_COMPOUND = re.compile(rf"\b{_WORD}(?:-{_WORD})?")


def whole_words(text: str) -> str:
    """The text with each word as it would be typed. Offsets into it may change."""
    if not text.isascii():
        text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFC", text)
    if not _HYPHEN_AT_LINE_END.search(text):
        return text

    @cache
    def vocabulary() -> frozenset[str]:
        return frozenset(_COMPOUND.findall(text.lower()))

    def mended(broken: re.Match[str]) -> str:
        left, right = broken["left"], broken["right"]
        if not right[0].islower():  # in capitals, only the dictionary can tell a broken word from a name
            return left + right if right.isupper() and is_english_word(f"{left}{right}".lower()) else broken[0]
        is_in_compound = text.startswith("-", broken.end("right"))  # "Port-au-Prince"
        hyphen = "-" if is_in_compound or _is_compound(left, right, vocabulary()) else ""
        return left + hyphen + right

    return _BROKEN_WORD.sub(mended, text)


def _is_compound(left: str, right: str, vocabulary: frozenset[str]) -> bool:
    """Whether the hyphen is the word's own, as in "twenty-three". The text's other words know best."""
    joined = f"{left}{right}".lower()
    if f"{left}-{right}".lower() in vocabulary:
        return True
    if joined in vocabulary or is_english_word(joined) or fold(joined) in NUMBER_WORDS:
        return False
    if fold(left) in NUMBER_WORDS and fold(right) in NUMBER_WORDS:
        return True
    return len(right) > 3 and is_english_word(right) and (left.istitle() or is_english_word(left.lower()))
