"""Candidates for a `number`: each figure that the text states."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chainapp.events import Field
from chainapp.events.field import LARGEST_NUMBER
from chainapp.extraction.fields.candidates import Candidates, hashes
from chainapp.extraction.fields.cues import at_tokens, by_sentence, description_cues, name_cues, nearest
from chainapp.extraction.fields.scopes import Scope
from chainapp.extraction.trained.features import Floats, Ints, paired
from chainapp.nlp.numbers import NUMBER_WORDS, number_at
from chainapp.nlp.periods import MONTHS
from chainapp.nlp.tokens import Text, word_set, words_of

L2 = 1.0
_DECIMAL = re.compile(r"[0-9]{1,9}[.,][0-9]{1,2}|0[.,][0-9]{3,6}|[0-9]{1,3}(,[0-9]{3}){1,3}\.[0-9]{1,2}")
_SCALES = {
    **dict.fromkeys(("million", "millions", "millon", "millones"), 10**6),
    **dict.fromkeys(("billion", "bn", "milliard", "milliards"), 10**9),
    "trillion": 10**12,
}
_GLUED_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}  # after a currency's sign: "$4m"
_IMPLIED = {**dict.fromkeys(("a", "an", "single", "first"), 1), "no": 0}
_MOST_IMPLIED = 8
_CURRENCIES = word_set("$ € £ ¥ usd eur gbp")
# The words beside a figure of each measure, and those that a codebook may call it by.
_MEASURES = {
    "money": (
        _CURRENCIES | word_set("dollars euros pounds yen dolares"),
        word_set("price cost costs paid ransom fine fee money revenue salary budget funding worth"),
    ),
    "percentage": (word_set("% percent"), word_set("percentage share")),
    "period": (
        word_set("year years month months week weeks day days hour hours minutes ans anos"),
        word_set("age duration"),
    ),
}
_BOUNDARIES = word_set("and including ; ( ) , with which but")


class StatedNumber(NamedTuple):
    value: int | float
    tokens: range


def candidates(scope: Scope, field: Field, rivals: Sequence[Field]) -> Candidates:
    """`rivals` are the event's other number fields. A figure that fits one of them better is less likely this one's."""
    shared, firsts, before, after, measures = _shared(scope)
    found = shared.copy()
    if not len(found):
        return found
    named, described = (cues.strengths(scope) for cues in (name_cues(field), description_cues(field)))
    own = _cued(scope, field)
    rival = np.max([own * 0, *(_cued(scope, other) for other in rivals)], axis=0)
    values = np.array(found.values, float)
    is_cued = own * scope.holds(firsts) >= max((own * scope.holds(firsts)).max() * 0.6, 0.3)
    found.measure(
        1.5,
        cue=(own, 7),
        cue_after=(nearest(scope, named, after), 0),
        cue_before=(nearest(scope, named, before), 0),
        cue_in_sentence=(by_sentence(scope, named, firsts), 0.5),
        described_before=(nearest(scope, described * (named < 1), before), 1.2),
        described_after=(nearest(scope, described * (named < 1), after), 1.2),
        rival=(rival, -1),
        outdone=(np.maximum(rival - own, 0), -4),
        largest_cued=(is_cued & (values == values[is_cued].max(initial=0)), 1.5),
        share_of_largest=(is_cued * np.log1p(values) / np.log1p(values[is_cued].max(initial=1)), 0),
        first_cued=(is_cued & (np.cumsum(is_cued) == 1), 0.3),
        last_cued=(is_cued & (np.cumsum(is_cued[::-1])[::-1] == 1), 0),
        other_measure=((measures != _measure_of(field)) & (measures != ""), -5),
    )
    stems, weights = scope.terms
    found.add_to_null(stems, weights * 1.5)
    found.add_to_null(hashes(["bias", f"type {scope.event.type}"]))
    found.null_prior = 5
    return found


@lru_cache(maxsize=64)
def _cued(scope: Scope, field: Field) -> Floats:
    """How plainly each figure counts what the field's name says: "12 cases", or less so, "cases rose to 12"."""
    _, _, before, after, measures = _shared(scope)
    strengths = name_cues(field).strengths(scope)
    if not field.is_built_in:
        strengths = np.maximum(strengths, 0.5 * description_cues(field).strengths(scope))
    is_boundary = _is_boundary(scope)
    sides = []
    for window in (before, after):
        crossed = np.cumsum(at_tokens(scope, is_boundary, window), axis=1)
        sides.append((at_tokens(scope, strengths, window) * 0.92 ** np.arange(window.shape[1]) * 0.4**crossed).max(1))
    cued = np.maximum(0.85 * sides[0], sides[1])
    return np.where(measures == wanted, 0.65 + 0.35 * cued, 0.5 * cued) if (wanted := _measure_of(field)) else cued


def _measure_of(field: Field) -> str:
    """Whether the field holds money, a percentage or a period, going by its unit, its name and then its description."""
    for wording in (field.unit, f"{field.name} {field.label}".replace("_", " "), field.description):
        for measure, (signs, topics) in _MEASURES.items():
            is_described_loosely = measure == "period" and wording is field.description  # "cases this week"
            if not (is_described_loosely or (signs | topics).isdisjoint(words_of(wording))):
                return measure
    return ""


def _measure_at(text: Text, tokens: range) -> str:
    around = {text.word(tokens.start - 1)} & _CURRENCIES | {text.word(tokens.stop + (text.word(tokens.stop) == "-"))}
    if text.after(tokens[-1], 2) in (["per", "cent"], ["pour", "cent"], ["por", "ciento"]):
        return "percentage"
    return next((measure for measure, (signs, _) in _MEASURES.items() if signs & around), "")


@lru_cache(maxsize=1)
def _is_boundary(scope: Scope) -> Floats:
    """What a cue does not easily reach across: another figure, or a word that opens another phrase."""
    words = (scope.text.words[at] for at in scope.tokens)
    return np.array([word in _BOUNDARIES or word[0].isdigit() for word in words], float)


@lru_cache(maxsize=1)
def _shared(scope: Scope) -> tuple[Candidates, Ints, Ints, Ints, NDArray[np.str_]]:
    text = scope.text
    numbers = list(stated_numbers(text, range(scope.tokens[0], scope.tokens[-1] + 1), scope.doc.context.language))
    found = Candidates([one.value for one in numbers], [one.tokens for one in numbers])
    firsts, lasts = (np.array([one.tokens[end] for one in numbers], int) for end in (0, -1))
    before, after = scope.window(firsts, lasts)
    measures = np.array([_measure_at(text, one.tokens) for one in numbers], str)
    if not numbers:
        return found, firsts, before, after, measures
    scope.describe(found, firsts, lasts)
    values, sentences = np.array(found.values, float), scope.doc.sentence_of[firsts]
    is_implied = np.array([text.words[first] in _IMPLIED for first in firsts])
    is_date = np.array([_is_date(text, one) for one in numbers])
    counts = values * ~is_date * (measures == "")
    largest = np.zeros(len(text.sentences))
    np.maximum.at(largest, sentences, counts)
    repeats = Counter(one.value for one, implied in zip(numbers, is_implied, strict=True) if not implied)
    found.measure(
        1.5,
        implied=(is_implied, -5),
        date=(is_date, -6),
        glued=([text.is_glued(first) and text.words[first - 1].isalpha() for first in firsts], -6),
        magnitude=(np.log10(1 + values) / 2, 0),
        largest=(counts == counts.max(), 0),
        largest_in_sentence=(counts == largest[sentences], 0),
        larger=(np.log1p((np.unique(counts) > values[:, None]).sum(axis=1)), 0),
        repeats=(np.log1p([repeats[one.value] for one in numbers]), 0),
        crowded=(np.log1p(np.bincount(sentences, counts > 0)[sentences]), 0),
        is_killed=([value == scope.event.killed for value in found.values], -1),
        below_killed=(values < (scope.event.killed or 0), 0),
    )
    shapes = [f"size {one.value if one.value < 3 else int(log10(one.value)) + 3}" for one in numbers]
    forms = [f"form {text.words[one.tokens.start] in NUMBER_WORDS} {type(one.value)}" for one in numbers]
    found.add(
        np.column_stack([hashes(shapes), hashes(forms), hashes(measures), paired(scope.words.codes[firsts], 5)]), 0.7
    )
    return found, firsts, before, after, measures


def stated_numbers(text: Text, tokens: range, language: str) -> Iterator[StatedNumber]:
    """The figures in some tokens, with decimals and scales, and the first few words that imply none or one."""
    done, implied = 0, 0
    for at in tokens:
        word = text.words[at]
        if at < done:
            continue
        if word in _IMPLIED and language == "en" and text.word(at + 1) not in NUMBER_WORDS:
            if (implied := implied + 1) <= _MOST_IMPLIED:
                yield StatedNumber(_IMPLIED[word], range(at, at + 1))
        elif (word[0].isdigit() or word in NUMBER_WORDS) and (number := _number(text, at, language)):
            value, done = number
            if value <= LARGEST_NUMBER:
                yield StatedNumber(int(value) if value == int(value) else value, range(at, done))


def _number(text: Text, at: int, language: str) -> tuple[float, int] | None:
    word = text.words[at]
    if _DECIMAL.fullmatch(word):
        number: tuple[float, int] | None = float(word.replace(",", "" if "." in word else ".")), at + 1
    else:
        number = number_at(text, at, language)
    if not number:
        return None
    value, stop = number
    is_money = text.word(at - 1) in _CURRENCIES and text.is_glued(stop)
    scale = _SCALES.get(text.word(stop)) or (is_money and _GLUED_SCALES.get(text.word(stop)))
    return (round(value * scale, 3), stop + 1) if scale else number


def _is_date(text: Text, number: StatedNumber) -> bool:
    first, stop = number.tokens.start, number.tokens.stop
    word, preceding = text.words[first], text.word(first - 1)
    if len(word) == 4 and 1900 <= number.value <= 2100:
        return preceding in MONTHS or preceding in {"in", "since", "en", "de", ","} or not text.word(stop).isalpha()
    return word.isdigit() and number.value <= 31 and (text.word(stop) in MONTHS or preceding in MONTHS)
