"""The phrases of a document that could answer each kind of question, whatever the question says."""

from collections.abc import Iterator
from typing import NamedTuple

from chainapp.ask.answer_types import AGENTS, AnswerType
from chainapp.ask.passages import Passages
from chainapp.ask.reply import date_answer, place_answer
from chainapp.ask.words import is_stop_word
from chainapp.events import DateRange
from chainapp.nlp.dates import own_day
from chainapp.nlp.periods import MONTHS, WEEKDAYS
from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.places.countries import country_name
from chainapp.nlp.places.mentions import find_places
from chainapp.nlp.tokens import Text, word_set
from chainapp.nlp.tolls import find_tolls
from chainapp.nlp.word_lists import listed

_PLACE_ROLES = {"site": 1.0, "other": 0.5, "qualifier": 0.4, "dateline": 0.3}
_NOT_NOUNS = word_set("took take place left made went came began found held led ago night morning afternoon evening")
_ORDINALS = word_set("st nd rd d th")
_SKIPPED = word_set("the a an alleged suspected presumed several two three four five of group members member")


class AnswerCandidate(NamedTuple):
    tokens: range
    answer: str
    prior: float  # from 0 to 1: how much it looks like such an answer
    is_general: bool = False  # like a dateline, it holds for the whole document


def candidates(passages: Passages, answer_type: AnswerType, groups: PhraseMatcher[bool]) -> list[AnswerCandidate]:
    """The document's candidate answers of this type. `groups` are the names of groups that the desk knows."""
    text = passages.text
    if answer_type == "date":
        return list(_dates(passages))
    if answer_type in ("place", "country"):
        return list(_places(text, answer_type))
    if answer_type in ("killed", "wounded"):
        tolls = [toll for toll in find_tolls(text, "en") if toll.kind == answer_type and toll.count is not None]
        return [
            AnswerCandidate(text.tokens_in(toll.span), str(toll.count), 1.0 if toll.is_firm else 0.4) for toll in tolls
        ]
    if answer_type == "weapon":
        return [_named(text, tokens, 1.0) for tokens, _ in listed("weapons", "en").find(text)]
    found = _agents(passages, answer_type, groups) if answer_type in AGENTS else _patients(passages, answer_type)
    return [candidate for candidate in found if candidate.prior >= 0.25]


def _dates(passages: Passages) -> Iterator[AnswerCandidate]:
    text = passages.text
    today = own_day(text, passages.published, "en")
    for date in passages.dates:
        if date.span and (today is None or (date.start or date.end) <= today):
            yield AnswerCandidate(text.tokens_in(date.span), date_answer(date), 1.0 if date.start == date.end else 0.5)
    if today and text.words:
        yield AnswerCandidate(range(1), date_answer(DateRange(None, today)), 0.0, is_general=True)


def _places(text: Text, answer_type: AnswerType) -> Iterator[AnswerCandidate]:
    for mention in find_places(text, "en"):
        place, prior = mention.place, _PLACE_ROLES[mention.role]
        if answer_type == "place":
            prior *= 0.5 if place.precision == "country" else 1
            yield AnswerCandidate(mention.tokens, place_answer(place), prior, mention.role == "dateline")
        elif place.country:
            yield AnswerCandidate(mention.tokens, country_name(place.country), prior, mention.role == "dateline")


def _agents(passages: Passages, answer_type: AnswerType, groups: PhraseMatcher[bool]) -> Iterator[AnswerCandidate]:
    text, verbs = passages.text, {tokens.start for tokens, _ in passages.cues}
    known = [tokens for tokens, _ in groups.find(text)]
    for tokens in {*known, *_noun_phrases(passages)}:
        is_group = tokens in known or _has(text, tokens, "group words")
        looks = max(
            0.5 * is_group, 0.6 * _has(text, tokens, "assailants"), 0.2 * _has(text, tokens, "forces", "people")
        )
        before, after = _word_before(text, tokens), _verb_after(text, tokens)
        is_blamed = text.word(before) == "by" or text.word(before - 1) in ("blamed", "attributed")
        is_subject = (after in verbs and text.word(after).endswith(("ed", "t"))) or text.word(after) in (
            "claimed",
            "claims",
        )
        is_object = before in verbs or text.word(tokens.stop) in listed("passive", "en")
        prior = looks + 0.35 * (is_blamed or is_subject) - 0.3 * is_object
        yield _named(text, tokens, min(prior + 0.2 * (is_group and answer_type == "organization"), 1.0))


def _patients(passages: Passages, answer_type: AnswerType) -> Iterator[AnswerCandidate]:
    text = passages.text
    firsts, lasts = {cue.start for cue, _ in passages.cues}, {cue[-1] for cue, _ in passages.cues}
    for tokens in _noun_phrases(passages):
        before = _word_before(text, tokens)
        is_object = before in lasts or (text.word(before) in ("on", "against", "at") and before - 1 in lasts)
        is_passive = text.word(tokens.stop) in listed("passive", "en") and bool(
            {tokens.stop + 1, tokens.stop + 2} & firsts
        )
        looks = _has(text, tokens, "things") if answer_type == "target" else _has(text, tokens, "people", "titles")
        prior = 0.4 * looks + 0.6 * (is_object or is_passive) - 0.5 * _has(text, tokens, "assailants", "weapons")
        titles = [index for index in tokens[:-2] if _has(text, range(index, index + 1), "people", "titles")]
        yield _named(text, range(titles[-1] + 1, tokens.stop) if titles and answer_type == "victim" else tokens, prior)


def _noun_phrases(passages: Passages) -> Iterator[range]:
    """Chunk noun phrases, as the runs of words between function words and verbs."""
    text, verbs = passages.text, {index for tokens, _ in passages.cues for index in tokens}
    start = 0
    for index, word in enumerate([*text.words, "."]):
        is_verb = index in verbs or word.endswith(("ed", "ly", "ing")) or word in _NOT_NOUNS
        is_break = word != "-" and (is_stop_word(word) or word in MONTHS or word in WEEKDAYS)
        is_break |= word[0].isdigit() and text.word(index + 1) not in _ORDINALS
        if is_break or (is_verb and not _is_in_name(text, index)):
            if index > start and "-" not in (text.words[start], text.words[index - 1]):
                yield range(start, index)
            start = index + 1


def _is_in_name(text: Text, index: int) -> bool:
    """Whether a word that looks like a verb is part of a name: "armed men", "death squad", "Shining Path"."""
    is_listed = any(listed(name, "en").at(text, index) for name in ("modifiers", "assailants", "things"))
    is_adjective = text.word(index).endswith("ing") and text.word(index - 1) == "the"
    return is_listed or (text.cased and text.capitalised(index)) or (is_adjective and text.word(index + 1) != "of")


def _word_before(text: Text, tokens: range) -> int:
    index = tokens.start - 1
    while text.word(index) in _SKIPPED or text.word(index).isdigit():
        index -= 1
    return index


def _verb_after(text: Text, tokens: range) -> int:
    index = tokens.stop
    if text.word(index) in ("(", "[") and text.word(index + 2) in (")", "]"):
        index += 3
    while text.word(index) in listed("adverbs", "en") or text.word(index) in ("who", "that"):
        index += 1
    return index


def _has(text: Text, tokens: range, *lists: str) -> bool:
    return any(listed(name, "en").at(text, index) for name in lists for index in tokens)


def _named(text: Text, tokens: range, prior: float) -> AnswerCandidate:
    return AnswerCandidate(tokens, " ".join(text.span(tokens.start, tokens.stop).text.split()), prior)
