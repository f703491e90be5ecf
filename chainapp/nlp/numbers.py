"""Whole numbers, in digits or in English, French or Spanish words."""

import re

from chainapp.nlp.tokens import Text, word_set

_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty",
    "zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis diecisiete "
    "dieciocho diecinueve veinte veintiuno veintidos veintitres veinticuatro veinticinco veintiseis veintisiete "
    "veintiocho veintinueve",
)
_TENS = (
    "twenty thirty forty fifty sixty seventy eighty ninety",
    "vingt trente quarante cinquante soixante septante huitante nonante",
    "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
)
_SPANISH_HUNDREDS = "doscient trescient cuatrocient quinient seiscient setecient ochocient novecient"
_VALUES = {
    **{word: value for words in _COUNTING for value, word in enumerate(words.split())},
    **{word: 10 * tens for words in _TENS for tens, word in enumerate(words.split(), 2)},
    **{stem + end: 100 * n for n, stem in enumerate(_SPANISH_HUNDREDS.split(), 2) for end in ("os", "as")},
    "une": 1,
    "una": 1,
    "vingts": 20,
    "veintiun": 21,
    "veintiuna": 21,
}
# A single one of these is a figure; "dozens" and "des centaines" are not.
_MULTIPLIERS = {
    **dict.fromkeys(("hundred", "cent", "cents", "cien", "ciento", "centaine", "centenar"), 100),
    **dict.fromkeys(("thousand", "mille", "mil", "millier", "millar"), 1000),
    **dict.fromkeys(("dozen", "douzaine", "docena"), 12),
    "dizaine": 10,
    "decena": 10,
    "quinzaine": 15,
    "vingtaine": 20,
    "veintena": 20,
    "trentaine": 30,
    "treintena": 30,
    "quarantaine": 40,
    "cinquantaine": 50,
    "soixantaine": 60,
    "million": 1_000_000,
}
_FALSE_FRIENDS: dict[str | None, frozenset[str]] = {
    "en": word_set("un once seize cent cents sept dos mil tres"),
    "fr": word_set("tres dos ten"),
}
_JOINERS = word_set("- and et y")
_GROUPED = re.compile(r"[0-9]{1,9}|[0-9]{1,3}(?:[.,][0-9]{3}){1,2}")
_LARGEST = 999_999_999
NUMBER_WORDS = frozenset(_VALUES) | frozenset(_MULTIPLIERS)


def number_at(text: Text, index: int, language: str | None = None) -> tuple[int, int] | None:
    """The number that starts at a token, and the index of the token after it."""
    word = text.word(index)
    if word in _FALSE_FRIENDS.get(language, ()):
        return None
    if word in NUMBER_WORDS:
        return _in_words(text, index)
    if not _GROUPED.fullmatch(word):
        return None
    digits, stop = re.sub("[.,]", "", word), index + 1
    # French puts a space between thousands.
    while len(word) <= 3 and len(digits) <= 6 and re.fullmatch("[0-9]{3}", text.word(stop)):
        digits, stop = digits + text.words[stop], stop + 1
    if text.word(stop) in _MULTIPLIERS and not text.words[stop].startswith("cent"):
        return min(int(digits) * _MULTIPLIERS[text.words[stop]], _LARGEST), stop + 1
    return int(digits), stop


def _in_words(text: Text, index: int) -> tuple[int, int]:
    thousands, group, stop = 0, 0, index
    while stop - index < 12:
        at = stop + (stop > index and text.word(stop) in _JOINERS)
        word = text.word(at)
        if word in _MULTIPLIERS and group < _MULTIPLIERS[word]:
            group = max(group, 1) * _MULTIPLIERS[word]
            if group >= 1000:
                thousands, group = thousands + group, 0
        elif _VALUES.get(word) == 20 and group % 100 == 4:  # quatre-vingts
            group += 76
        elif word in _VALUES and (stop == index or _can_follow(group, _VALUES[word])):
            group += _VALUES[word]
        else:
            break
        stop = at + 1
    return min(thousands + group, _LARGEST), stop


def _can_follow(group: int, value: int) -> bool:
    """Whether the words make one number, as "twenty one" and "soixante-douze" do and "two and three" do not."""
    room = 1000 if not group else 100 if not group % 100 else 20 if group % 100 in {60, 80} else 0 if group % 10 else 10
    return value < room
