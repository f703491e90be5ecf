"""A question as a row of tagged tokens, which the parser's rules match by pattern and use up."""

import calendar
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, Self

from chainapp.ask.archive import LONGEST_NAME
from chainapp.ask.fields import CONTINENTS, FIELDS
from chainapp.ask.parser.own_words import choice_phrases, own_rows
from chainapp.ask.query_field import QueryField
from chainapp.ask.question import Question, is_name_at
from chainapp.ask.words import KILLING, WOUNDING, cue_for, is_stop_word, listed_stems, lists_in, words_for
from chainapp.events import Field
from chainapp.events.comparison import index_key
from chainapp.models import ActorAlias, Mention
from chainapp.nlp.inflection import noun_forms
from chainapp.nlp.numbers import number_at
from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.places.countries import country_name
from chainapp.nlp.places.lookup import country_code
from chainapp.nlp.stems import stem
from chainapp.nlp.tokens import Text, word_set, words_of
from chainapp.nlp.word_lists import is_english_word, listed
from chainapp.search.field_filters import items_in

_USED = "_"
_VERB = re.compile(
    r"ed\b|^(?:hit|struck|shot|blew|blown|fought|stolen?|burnt|set|went|took|held|taken|targeting|hitting)\b"
)
_AUXILIARIES = word_set("is are was were do does did has have had")
_DECIMAL = re.compile(r"[0-9]{1,9}\.[0-9]{1,2}")
_KEPT_MARKS = frozenset(",<>=%+/")


@dataclass(frozen=True)
class TaggedToken:
    """The tags: DATE, NUM, PLACE, NAME, CHOICE, TYPE, TOLL (a number's field), DIM (another field) and [tags]."""

    tag: str  # or else the word itself, in lower case
    at: range  # among the text's tokens
    words: str  # as typed
    value: Any = None


@dataclass(frozen=True)
class Found:
    """A match of a pattern: the positions of its tokens, and of those in each named group."""

    at: range
    groups: dict[str, range]
    tokens: list[TaggedToken]

    def __getitem__(self, group: str) -> TaggedToken:
        return self.tokens[self.groups[group].start]

    def __contains__(self, group: str) -> bool:
        return group in self.groups


class TaggedQuestion:
    """A pattern is a regular expression over the tags, with a space between them. A used token reads as "_"."""

    def __init__(self, question: Question) -> None:
        self.question, self.tokens, self.used = question, _tokens(question), set[int]()

    def find(self, pattern: str, used_too: bool = False) -> Found | None:
        tags = [_USED if at in self.used and not used_too else one.tag for at, one in enumerate(self.tokens)]
        line = " ".join(tags)
        if not (match := _compiled(pattern).search(line)):
            return None

        def positions(start: int, end: int) -> range:
            start += line[start : start + 1] == " "
            return range(line.count(" ", 0, start), line.count(" ", 0, end - 1) + 1)

        groups = {name: positions(*match.span(name)) for name, words in match.groupdict().items() if words}
        return Found(positions(*match.span()), groups, list(self.tokens))

    def take(self, pattern: str) -> Found | None:
        """Find and use up the first match, except for any groups whose names start with "keep"."""
        if found := self.find(pattern):
            kept = {at for name, group in found.groups.items() if name.startswith("keep") for at in group}
            self.used |= set(found.at) - kept
        return found

    def take_all(self, pattern: str) -> list[Found]:
        return list(iter(lambda: self.take(pattern), None))

    def tag(self, at: int) -> str:
        return self.tokens[at].tag if 0 <= at < len(self.tokens) else ""

    def unused(self) -> list[int]:
        return [at for at in range(len(self.tokens)) if at not in self.used]

    def is_plural(self, at: int) -> bool:
        head = self.tokens[at].words.lower().removesuffix(" of")
        return head.endswith("s") and not head.endswith(("ss", "status"))

    def is_noun(self, at: int) -> bool:
        """Whether the token names events, as "bombings" does and "bombed" does not."""
        if self.tag(at) != "TYPE":
            return self.tag(at) == "EVENT"
        is_infinitive = self.tag(at - 1) in ("NOT", "to", "NAME", "they") and not self.is_plural(at)
        return not (is_infinitive or _VERB.search(self.tokens[at].words.lower()))

    def is_verb(self, at: int) -> bool:
        """Whether it is an auxiliary, or looks like a verb's past."""
        words = self.tokens[at].words.lower() if self.tag(at) else ""
        is_modifier = words in listed("modifiers", "en") and (self.is_person(at + 1) or self.tag(at + 1) == "DIM")
        is_adjective = self.tag(at).islower() and (is_modifier or self.is_noun(at + 1))
        return words in _AUXILIARIES or (bool(_VERB.search(words)) and not is_adjective)

    def is_person(self, at: int) -> bool:
        words = self.tokens[at].words.lower() if self.tag(at) else ""
        return any(words in listed(name, "en") for name in ("people", "assailants", "forces"))

    def retag(self, at: int, tag: str, value: Any = None) -> None:
        self.tokens[at] = replace(self.tokens[at], tag=tag, value=value)

    def merge(self, run: range, tag: str, value: Any = None) -> None:
        """Make one token of several."""
        at = range(self.tokens[run.start].at.start, self.tokens[run[-1]].at.stop)
        self.tokens[run.start : run.stop] = [
            TaggedToken(tag, at, self.question.text.span(at.start, at.stop).text, value)
        ]
        self.used = {one - (len(run) - 1) * (one >= run.stop) for one in self.used}

    def copy(self) -> Self:
        other = copy.copy(self)
        other.tokens, other.used = list(self.tokens), set(self.used)
        return other


@lru_cache(maxsize=500)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


@cache
def phrases(section: str) -> frozenset[str]:
    """A list's phrases as the tags of plain tokens, which join words by "_"."""
    return frozenset("_".join(words) for words in _forms(words_for(section)))


def _forms(entries: list[str]) -> Iterator[tuple[str, ...]]:
    for entry in entries:
        is_noun = len(entry) > 1 and entry.endswith("+")
        yield from noun_forms(words_of(entry[:-1]), "en") if is_noun else [words_of(entry)]


def _tokens(question: Question) -> list[TaggedToken]:
    """Of readings that overlap, the longest wins, and of those the first to be found."""
    text, taken, tokens = question.text, set[int](), []
    readings = [*_lexicon(text), *_dates(question), *_types(question), *_numbers(text), *_names(text)]
    plain = [(range(at, at + 1), word, None) for at, word in enumerate(text.words) if not _is_noise(text, at)]
    for at, tag, value in sorted([*readings, *plain], key=lambda reading: -len(reading[0])):
        if taken.isdisjoint(at):
            taken.update(at)
            tokens.append(TaggedToken(tag, at, text.span(at.start, at.stop).text, value))
    return sorted(tokens, key=lambda token: token.at.start)


Reading = tuple[range, str, Any]


def _is_noise(text: Text, at: int) -> bool:
    word = text.words[at]
    is_clitic = word in ("s", "d", "m", "ve", "re") and text.word(at - 1) in ("'", "’")
    return is_clitic or not (word[0].isalnum() or word in _KEPT_MARKS)


def _is_in_name(text: Text, at: range) -> bool:
    """Whether it has a capital, and so has a word beside it: the "First" of "First Capital Command"."""
    beside = (range(index, index + 1) for index in (at.start - 1, at.stop) if 0 <= index < len(text.words))
    return is_name_at(text, at) and any(is_name_at(text, other) for other in beside)


def _dates(question: Question) -> Iterator[Reading]:
    for period in question.periods:
        if period.has_year or len(period.tokens) > 1 or not _is_in_name(question.text, period.tokens):
            yield period.tokens, "DATE", period


def _lexicon(text: Text) -> Iterator[Reading]:
    entries: list[tuple[tuple[str, ...], tuple[str, Any]]] = [
        (words, ("_".join(words), None)) for words in _forms(words_for("filler")) if len(words) > 1
    ]
    entries += [(words, (tag.upper(), None)) for tag, nouns in lists_in("tags").items() for words in _forms(nouns)]
    own = own_rows()
    nouns = {words for field in own for words in _forms(field.nouns)}
    entries = [entry for entry in entries if entry[0][:-1] not in nouns]  # "cases of" is no longer "incidents of"
    entries += [
        (words, ("CHOICE", (field.name, choice)))
        for field in own
        if not _is_flag(field)
        for words, choice in choice_phrases(field)
    ]
    # Of two fields that are called the same, the later wins.
    for field in (*(field for field in FIELDS.values() if not field.own), *own):
        tag = "TOLL" if field.kind == "number" else "DIM"
        reading = ("CHOICE", (field.name, "yes")) if _is_flag(field) else (tag, field.name)
        entries += [(words, reading) for words in _forms(field.nouns)]
    entries += [(words_of(name), ("PLACE", ("continent", name))) for name in CONTINENTS.values()]
    entries += [((word,), ("CHOICE", ("status", "accepted"))) for word in ("accepted", "reviewed")]
    entries += [(("unreviewed",), ("CHOICE", ("status", "unreviewed")))]
    for day in calendar.day_name:  # any such day, where "on Tuesday" is the last one
        entries += [(words_of(words), ("CHOICE", ("weekday", day))) for words in (f"a {day}", f"{day}s")]
    matcher = PhraseMatcher(entries)
    for index in range(len(text.words)):
        if (found := matcher.at(text, index)) and (len(found[0]) > 1 or not _is_in_name(text, found[0])):
            yield found[0], *found[1]


def _is_flag(field: QueryField) -> bool:
    return bool(field.own and field.own.kind == "flag")


def _types(question: Question) -> Iterator[Reading]:
    text = question.text
    for at, cue in question.cues:
        words = "_".join(text.words[at.start : at.stop])
        is_person = any(words in listed(name, "en") for name in ("people", "assailants"))
        if cue.meanings[0] == WOUNDING or (words == "killing" and text.word(at.stop) != "of" and at.start > 1):
            is_noun = text.word(at.start - 1) in ("the", "a", "first", "last", "latest", "recent")
            yield (at, "TYPE", cue) if is_noun else (at, "TOLL", "killed" if cue.meanings[0] == KILLING else "wounded")
        elif words.endswith("_dead"):  # "shot dead" is a type and a toll
            yield range(at.start, at.stop - 1), "TYPE", cue_for("shot")
        elif not is_person and words not in phrases("not types"):
            yield at, "TYPE", cue


def _numbers(text: Text) -> Iterator[Reading]:
    for index in range(len(text.words)):
        if _DECIMAL.fullmatch(text.words[index]):
            yield range(index, index + 1), "NUM", float(text.words[index])
        elif (number := number_at(text, index, "en")) and not _is_in_name(text, range(index, number[1])):
            yield range(index, number[1]), "NUM", number[0]


def _names(text: Text) -> Iterator[Reading]:
    """Countries, and the places, groups and victims that the desk has on record."""
    runs = [
        range(first, stop)
        for first in range(len(text.words))
        for stop in range(first + 1, min(first + LONGEST_NAME, len(text.words)) + 1)
        if _can_bound_name(text, first) and _can_bound_name(text, stop - 1)
    ]
    keys = {at: index_key(text.span(at.start, at.stop).text) for at in runs}
    actors = set(ActorAlias.objects.filter(key__in=keys.values()).values_list("key", flat=True))
    own = [row.own for row in own_rows() if row.own and row.kind == "names"]
    for at, key in keys.items():
        words = text.span(at.start, at.stop).text
        is_marked = text.capitalised(at.start) and at.start > 0
        if len(at) == 1 and not is_marked and (stem(key) in listed_stems("frame") or key in phrases("filler")):
            continue
        if (len(key) > 3 or words.isupper()) and (code := country_code(words)):
            yield at, "PLACE", ("country", country_name(code))
        elif role := "organization" if key in actors else _role_of(key, own):
            is_common = len(at) == 1 and not is_marked and is_english_word(key)
            if role == Mention.PLACE and (not is_common or text.word(at.start - 1) in ("in", "near", "outside")):
                yield at, "PLACE", ("place", words)
            elif role != Mention.PLACE and not is_common:
                yield at, "NAME", role


def _can_bound_name(text: Text, at: int) -> bool:
    word = text.words[at]
    return word[0].isalnum() and (not is_stop_word(word) or (at > 0 and text.capitalised(at)))


def _role_of(key: str, own: list[Field]) -> str | None:
    roles = (Mention.PLACE, "organization", "victim")
    role = next((role for role in roles if Mention.objects.filter(key=key, role=role).exists()), None)
    return role or ("participant" if own and items_in(own).filter(key=key).exists() else None)
