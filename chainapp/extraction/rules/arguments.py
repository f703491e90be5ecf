"""Shallow semantic role labelling: the noun phrases of a clause, as agents or patients of its triggers."""

from functools import cache
from typing import Literal, NamedTuple

from chainapp.core.loading import loading
from chainapp.extraction.rules.clauses import Clause
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.grammar import is_passive
from chainapp.extraction.rules.triggers import Hit
from chainapp.extraction.rules.type_compatibility import COLLECTIVE
from chainapp.nlp.numbers import NUMBER_WORDS
from chainapp.nlp.periods import ORDINALS
from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.places.vocabulary import never_names
from chainapp.nlp.word_lists import listed

Side = Literal["agent", "patient"]
_KINDS = ("things", "people", "forces", "weapons", "assailants")  # the later wins a word that two lists have
_SUBJECT_REACH, _OBJECT_REACH, _TARGET_REACH = 10, 5, 7  # tokens


class Noun(NamedTuple):
    tokens: range  # with its modifiers
    kind: str  # the list that has its head


@cache
@loading()
def _heads(language: str) -> PhraseMatcher[str]:
    return PhraseMatcher((words, kind) for kind in _KINDS for words in listed(kind, language))


class Arguments:
    def __init__(self, context: RuleContext, clause: Clause, tokens: range) -> None:
        self.context, self.text, self.clause, self.tokens = context, context.text, clause, tokens
        self.nouns = self._noun_phrases()

    def _noun_phrases(self) -> list[Noun]:
        """Chunk the clause around listed head nouns. The head comes last in English, and first in the others."""
        context, nouns = self.context, list[Noun]()
        in_places = {index for place in context.places.within(self.tokens) for index in place.tokens}
        in_triggers = {index for hit in self.clause.hits if hit.kind == "noun" for index in hit.tokens[1:]}
        for found, kind in _heads(context.language).find(self.text, self.tokens):
            is_age = self.text.word(found[-1]) == "old"
            if is_age or found.start in in_places or (found.start in in_triggers and kind != "weapons"):
                continue
            if context.language == "en":
                first = max(self._opening(context.skip_back(found.start, "modifiers")), self.tokens.start)
                while nouns and nouns[-1].tokens.stop >= first:
                    first = min(first, nouns.pop().tokens.start)
                nouns.append(Noun(range(first, found.stop), kind))
            elif not (nouns and nouns[-1].tokens.stop > found.start):
                nouns.append(Noun(range(found.start, context.end_of("modifiers", found.stop)), kind))
        return nouns

    def _opening(self, first: int) -> int:
        """Extend a phrase by one unlisted word, if a determiner shows that it belongs: "a displacement camp"."""
        context, word = self.context, self.text.word(first - 1)
        is_plain = (
            word.isalpha()
            and word not in never_names("en")
            and word not in ORDINALS
            and not word.endswith(("ed", "ing", "s"))
        )
        is_bounded = context.precedes("definite", first - 1) or context.precedes("indefinite", first - 1)
        is_counted = self.text.word(first - 2).isdigit() or self.text.word(first - 2) in NUMBER_WORDS
        is_proper = self.text.cased and self.text.capitalised(first - 1)
        return first - (
            is_plain and (is_bounded or is_counted) and not (is_proper or context.starts("others", first - 1))
        )

    def unlisted_agent(self) -> range | None:
        """A plural that opens the sentence and acts in its verb: "Loggers set fire to eleven houses"."""
        text, first = self.text, self.tokens.start
        verb = next((hit for hit in self.clause.hits if hit.kind == "verb" and not hit.is_weak), None)
        stop = next((index + 1 for index in self.tokens[:2] if text.words[index].endswith("s")), first)
        tokens = range(first, stop)
        if not (verb and tokens and first == text.sentence_around(first).start and self.context.language == "en"):
            return None
        is_listed = any(noun.tokens.start < stop for noun in self.nouns) or self.context.places.within(tokens)
        is_plain = all(text.words[index].isalpha() and text.words[index] not in never_names("en") for index in tokens)
        is_trigger = self.clause.hits[0].tokens.start < stop or self.context.starts("other fields", stop - 1)
        return tokens if is_plain and not (is_listed or is_trigger) and self.side(tokens) == "agent" else None

    def side(self, tokens: range) -> Side | None:
        """Whether the words act in one of the clause's triggers, or are acted on."""
        context, hits = self.context, self.clause.hits
        opening = context.skip_back(tokens.start, "articles", "modifiers", "vague")
        opening -= self.text.word(opening - 1) in NUMBER_WORDS
        if hits and tokens.start > hits[0].tokens.start and context.precedes("by", opening):
            return "agent"
        for hit in hits:
            if self._is_subject(tokens, hit):
                return "patient" if is_passive(context, hit) or self._is_headline_passive(hit) else "agent"
            if self._is_object(tokens, hit):
                return "agent" if hit.kind == "noun" and hit.type in COLLECTIVE else "patient"
        return None

    def _is_subject(self, tokens: range, hit: Hit) -> bool:
        context = self.context
        if not 0 <= hit.tokens.start - tokens.stop <= _SUBJECT_REACH or (
            hit.kind == "noun" and hit.type not in COLLECTIVE
        ):
            return False
        between = range(tokens.stop, hit.tokens.start)
        nearer = (
            noun for noun in self.nouns if noun.tokens.start in between and noun.kind not in {"things", "weapons"}
        )
        is_nearest = all(context.precedes("and", noun.tokens.start) for noun in nearer)
        return is_nearest and not context.has_any(between, "clause", "speech")

    def _is_object(self, tokens: range, hit: Hit) -> bool:
        between = range(min(hit.tokens.stop, tokens.start), tokens.start)
        if tokens.start <= hit.tokens.start or len(between) > _OBJECT_REACH or is_passive(self.context, hit):
            return False
        return "," not in self.text.words[between.start : between.stop] and not self.context.has("clause", between)

    def _is_headline_passive(self, hit: Hit) -> bool:
        """Whether the trigger is a passive with no auxiliary, as in "Mayor kidnapped in Cali"."""
        verb, following = self.text.words[hit.tokens.start], hit.tokens.stop
        has_no_object = self.context.starts("against", following) or not self.text.word(following).isalnum()
        has_no_object &= not self.context.starts("approximately", following)
        inside = (noun for noun in self.nouns if noun.tokens.start in hit.tokens[1:])  # "shot four guards dead"
        has_no_object &= all(noun.kind == "weapons" for noun in inside)
        is_participle = verb.endswith(("ed", "shot")) and verb not in {"opened", "fired"}
        return is_participle and has_no_object and hit.type not in COLLECTIVE and self.text.word(following) != "to"

    def is_target(self, thing: Noun) -> bool:
        context, first = self.context, thing.tokens.start
        is_designation = context.starts("settlements", thing.tokens[-1]) and context.starts("of", thing.tokens.stop)
        is_refuge = context.precedes("elsewhere", context.skip_back(first, "articles")) and context.has(
            "care", thing.tokens
        )
        if is_designation or is_refuge or context.has("not targets", context.around(thing.tokens, 1, 1)):
            return False
        verbs = [hit.tokens for hit in self.clause.hits] + context.found("harm", context.around(thing.tokens, 12, 8))
        return any(self._is_struck(thing, verb) if verb.start < first else self._suffers(thing, verb) for verb in verbs)

    def _is_struck(self, thing: Noun, verb: range) -> bool:
        context, first = self.context, thing.tokens.start
        between = range(min(verb.stop, first), first)
        if len(between) > _TARGET_REACH or context.has("clause", between):
            return False
        nearer = (noun for noun in self.nouns if noun.kind == "things" and noun.tokens.start in between)
        return all(context.has("and", range(noun.tokens.stop, first)) for noun in nearer)

    def _suffers(self, thing: Noun, verb: range) -> bool:
        is_subject = 0 <= verb.start - thing.tokens.stop <= 4
        return is_subject and (self.context.is_passive(verb.start) or self.clause.type in {"accident", "fire"})

    def is_source(self, tokens: range) -> bool:
        """Whether the words name the source of a statement, as in "police said" and "according to a witness"."""
        context = self.context
        opening = context.skip_back(tokens.start, "articles", "modifiers", "titles")
        is_quoted = context.precedes("according", opening) or (
            context.precedes("speech", opening) and not self.text.word(tokens.stop).isalpha()
        )
        return is_quoted or (context.starts("speech", tokens.stop) and not context.starts("claim", tokens.stop))
