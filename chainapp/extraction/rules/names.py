"""Named-entity recognition for groups and people, by the register, capitals and titles."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from chainapp.core.loading import loading
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.triggers import LISTS
from chainapp.nlp.datelines import agency_in
from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.places.vocabulary import demonyms, looks_ordinary, never_names
from chainapp.nlp.tokens import Text, word_set, words_of
from chainapp.nlp.word_lists import read_lists
from chainapp.nlp.wording import Wording

Register = PhraseMatcher[str | None]  # known names, each with the name that the desk's register gives it
_PARTICLES = word_set("de del al bin van von ' -")
_GROUP_LINKS = word_set("of for the du des la las los l d el y et pour por para")
_LONGEST = 10  # tokens


class Name(NamedTuple):
    tokens: range
    is_group: bool
    is_known: bool = False  # to the desk, or as an armed group
    actor: str | None = None


@loading()
def register_of(actors: Mapping[str, str]) -> Register:
    groups = dict.fromkeys(read_lists(LISTS / "groups.ini")["groups"]["names"])
    return PhraseMatcher((words_of(alias), name) for alias, name in (groups | dict(actors)).items())


def names_in(context: RuleContext, tokens: range, register: Register) -> Iterator[Name]:
    """The names of groups and people among the tokens, from left to right."""
    text, done, agency = context.text, tokens.start, agency_in(context.text.raw)
    known = {found.start: Name(found, True, True, actor) for found, actor in register.find(text, tokens)}
    places = {mention.tokens.start: mention.tokens.stop for mention in context.places.within(tokens)}
    for index in sorted({*known, *_openings(context, tokens)}):
        if not done <= index < tokens.stop or text.starts[index] in agency:
            continue
        guessed = _capitalised(context, index) if text.is_cased_at(index) else _uncased(context, index)
        name = known.get(index)
        if not name and any(_runs_into(text, guessed, other) for other in known.values()):
            continue
        is_word = name and text.cased and text.span(index, name.tokens.stop).text.islower() and len(name.tokens) == 1
        if name and not (is_word and name.actor) and (name.actor or name.tokens.stop >= guessed.stop):
            done = name.tokens.stop
            yield name
        elif guessed:
            done = guessed.stop
            if places.get(index, 0) < done:
                yield Name(guessed, is_shaped_as_a_group(context, guessed))


def _runs_into(text: Text, guessed: range, name: Name) -> bool:
    """Whether a guess takes only the start of a registered name, or takes it with an owner: "Mali's Iron Front"."""
    first = name.tokens.start
    is_owned = text.before(first, 2) == ["'", "s"]
    return bool(name.actor) and first in guessed and (guessed.stop < name.tokens.stop or is_owned)


def is_group_before(context: RuleContext, stop: int, register: Register) -> bool:
    """Whether a group's name ends here. An unknown acronym does not count, as it may be a disease."""
    stop -= 3 * (context.text.word(stop - 3) == "(" and context.text.word(stop - 1) == ")")
    names = names_in(context, range(max(stop - _LONGEST, 0), max(stop, 0)), register)
    return any(
        name.tokens.stop == stop and (name.is_known or (name.is_group and context.has("group words", name.tokens)))
        for name in names
    )


def is_proper_name(text: Text, name: str, language: str) -> bool:
    """Whether a text with case has these words as a name, and not with a capital only because they open a sentence."""
    words = words_of(name)
    if len(words) == 1 and (words[0] in demonyms() or words[0] in never_names(language)):
        return False
    wording = Wording(text, language)
    for tokens, _ in PhraseMatcher([(words, None)]).find(text):
        if len(tokens) == 1 and wording.starts_any(tokens.start, "people", "forces", "assailants", "group words"):
            return False  # "the Army" is another one in each report
        inner = [index for index in tokens if index != text.sentence_around(index).start]
        has_capital = any(map(text.capitalised, inner)) or text.span(tokens.start, tokens.stop).text.isupper()
        opens_as_a_name = any(map(text.capitalised, tokens[:3]))  # "al-Shabaab", but not "some men from Gao"
        if text.is_cased_at(tokens.start) and has_capital and opens_as_a_name and text.capitalised(tokens[-1]):
            return True
    return False


def person_at(context: RuleContext, first: int) -> range:
    """The full name of a person that starts here, which may be empty."""
    text = context.text
    if not text.is_cased_at(first) or context.starts_any(first, "ranks", "officials"):
        return range(0)
    name = _capitalised(context, first)
    if name and text.word(name.stop) == '"' == text.word(name.stop + 2):  # a nickname
        name = range(first, max(_capitalised(context, name.stop + 3).stop, name.stop))
    name = name[: -1 if name and text.words[name[-1]] in context.phrases("after a name") else None]
    is_place = any(found.tokens.stop >= name.stop for found in context.places.within(name[:1]))
    is_other = is_place or context.has_any(name, "group words", "forces", "things", "not places", "titles")
    return range(0) if len(name) < 2 or is_other else name


def _openings(context: RuleContext, tokens: range) -> list[int]:
    text = context.text
    if text.is_cased_at(tokens.start):
        return list(filter(text.capitalised, tokens))
    after_the = (
        [index + 1 for index in tokens if text.words[index] == "the"] if context.has("group words", tokens) else []
    )
    return [*after_the, *(title.stop for title in context.found("titles", tokens))]


def is_shaped_as_a_group(context: RuleContext, tokens: range) -> bool:
    written = context.text.span(tokens.start, tokens.stop).text
    is_acronym = context.text.cased and len(tokens) <= 2 and len(written) > 1 and written.isupper()
    return is_acronym or (len(tokens) > 1 and context.has("group words", tokens))


def _capitalised(context: RuleContext, first: int) -> range:
    """The capitalised name that starts at this token, which may be empty."""
    text, closed, sentence = context.text, never_names(context.language), context.text.sentence_around(first)
    if text.words[first] in closed or not text.capitalised(first) or _only_opens_sentence(context, first):
        return range(0)
    stop = first + 1
    for index in range(stop, min(first + _LONGEST, sentence.stop)):
        word = text.words[index]
        is_group_link = word in _GROUP_LINKS and context.has("group words", range(first, index))
        is_initial = len(word) == 1 and text.word(index + 1) == "."
        if text.capitalised(index) and (word not in closed or is_group_link or is_initial or word in _PARTICLES):
            stop = index + 1
        elif word == "." and len(text.words[index - 1]) == 1:
            continue
        elif not (word in _PARTICLES or is_group_link or (word == "s" and text.is_glued(index))):
            break
    tokens = range(first, stop)
    if is_shaped_as_a_group(context, tokens) and context.end_of("weapons", first) < stop:
        return tokens
    is_common = context.has("titles", tokens[1:-2]) or context.starts_any(
        first, "titles", "people", "assailants", "modifiers", "weapons"
    )
    is_nationality = text.words[first] in demonyms() or text.words[stop - 1] in demonyms()
    is_first_word = len(tokens) == 1 and first == sentence.start
    return range(0) if is_common or is_first_word or is_nationality else tokens


def _only_opens_sentence(context: RuleContext, first: int) -> bool:
    """Whether a word has a capital only because it opens the sentence: "Suspected" in "Suspected Iron Front"."""
    if first != context.text.sentence_around(first).start:
        return False
    are_members = context.starts_any(first, "people", "assailants") and context.text.word(first + 1) in _PARTICLES
    return are_members or context.starts("suspicion", first)


def _uncased(context: RuleContext, first: int) -> range:
    """A name in text without case: a person after a title, or the words from "the" to "front" or "movement"."""
    text, closed = context.text, never_names(context.language)
    stop = first
    while (
        stop < first + 6
        and text.word(stop).isalpha()
        and text.words[stop] not in closed
        and not text.words[stop].endswith("ed")
    ):
        stop += 1
    if text.word(first - 1) == "the":
        groups = context.found("group words", range(first + 2, stop))
        return range(first, groups[-1].stop) if groups else range(0)
    is_plain = any(map(looks_ordinary, text.words[first : first + 2])) or context.has_any(
        range(first, first + 2), "titles", "people", "speech"
    )
    return range(first, min(stop, first + 3)) if stop > first + 1 and not is_plain else range(0)
