"""The words that signal events: the lists that Chainapp ships, as a desk has amended them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from chainapp.chain.knowledge import Knowledge, Trigger
from chainapp.core.loading import loading
from chainapp.events import STARTING_TYPES
from chainapp.nlp.inflection import noun_forms, verb_forms
from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.tokens import Text, analyse, words_of
from chainapp.nlp.word_lists import LANGUAGES, read_lists

LISTS = Path(__file__).parent / "lists"
ALL = "all"
GAP = "…"
_LONGEST_GAP = 8  # tokens
_SHORTEST_STEM = 4  # letters of a word that is looked for in longer words
_KINDS: dict[str, Literal["verb", "noun"]] = {"verbs": "verb", "nouns": "noun"}


class Sense(NamedTuple):
    type: str  # the base type, since rules refer to types by the names that Chainapp ships
    kind: Literal["verb", "noun"]
    is_weak: bool
    is_inflected: bool
    tail: tuple[str, ...]  # the words after a gap
    added: Trigger | None
    is_own: bool  # the admin typed these words, and no shipped variant of them


@dataclass(frozen=True)
class Hit:
    """A trigger that was matched in the text, in one of its senses."""

    tokens: range
    type: str
    kind: Literal["verb", "noun"]
    is_weak: bool
    is_inflected: bool
    added: Trigger | None = None  # the desk's own trigger, if it is one or a variant of one

    def desk_type(self, knowledge: Knowledge) -> str:
        return self.added.type if self.added else knowledge.current_type(self.type) or self.type


def shipped_triggers(language: str) -> Iterator[tuple[Trigger, bool]]:
    """The shipped triggers of a language, each with whether it is weak."""
    for type_, lists in read_lists(LISTS / f"{language}.ini").items():
        for name, kind in _KINDS.items():
            yield from ((Trigger(phrase, type_, language, kind), False) for phrase in lists.get(name, ()))
            yield from ((Trigger(phrase, type_, language, kind), True) for phrase in lists.get(f"weak {name}", ()))


@cache
@loading()
def type_cues(language: str) -> PhraseMatcher[frozenset[str]]:
    """A matcher for the words that support a weak trigger (`signs` in the lists), with the types of each."""
    types = defaultdict(set)
    for type_, lists in read_lists(LISTS / f"{language}.ini").items():
        for phrase in lists.get("signs", ()):
            for words in noun_forms(words_of(phrase), language):
                types[words].add(type_)
    return PhraseMatcher((words, frozenset(names)) for words, names in types.items())


class TriggerIndex:
    """A matcher for every inflected form of one language's triggers.

    `verbs` and `nouns` each choose all lists, one type's, or (by any other name) none.
    """

    @loading()
    def __init__(self, knowledge: Knowledge, language: str, verbs: str = ALL, nouns: str = ALL) -> None:
        chosen = {"verb": verbs, "noun": nouns}
        senses = defaultdict(list)
        for trigger, is_weak, added in _amended(knowledge, language):
            is_own = bool(added and not is_weak and (added.phrase, added.kind) == (trigger.phrase, trigger.kind))
            head, _, tail = trigger.phrase.replace("...", GAP).partition(GAP)
            if chosen[trigger.kind] in {ALL, trigger.type} and (words := words_of(head)):
                for form in (verb_forms if trigger.kind == "verb" else noun_forms)(words, language):
                    senses[form].append(
                        Sense(trigger.type, trigger.kind, is_weak, form != words, words_of(tail), added, is_own)
                    )
        self._phrases = PhraseMatcher((form, _prevailing(its)) for form, its in senses.items())

    def find(self, text: Text) -> list[Hit]:
        """The triggers in the text, in reading order. Words with several senses give a hit for each."""
        return [hit for tokens, senses in self._phrases.find(text) for hit in _hits(text, tokens, senses)]


def shipped_name(knowledge: Knowledge, type_: str) -> str | None:
    """The name that Chainapp ships a desk's type by, or None if the desk added it."""
    if type_ in STARTING_TYPES.parents:
        return type_
    return next((name for name in STARTING_TYPES.parents if knowledge.current_type(name) == type_), None)


def base_type(knowledge: Knowledge, type_: str) -> str:
    """The type whose rules apply to a desk's type.

    That is its nearest shipped ancestor, or the shipped type that its phrases signal if there is none or that is
    narrower. With neither, it is its topmost ancestor.
    """
    if shipped := shipped_name(knowledge, type_):
        return shipped
    for name, heirs in knowledge.heirs.items():
        if any(cues.type == type_ for cues in heirs.candidates):
            return name
    lineage = knowledge.types.lineage(type_)
    ancestor = next(filter(None, (shipped_name(knowledge, name) for name in lineage)), None)
    own = [name for name in lineage if not shipped_name(knowledge, name)]
    votes = Counter(
        name
        for trigger in knowledge.added_triggers
        if trigger.type in own
        for name in _signalled(trigger)
        if not ancestor or ancestor in STARTING_TYPES.lineage(name)
    )
    return max(votes, key=votes.__getitem__, default=ancestor or lineage[-1])


def _signalled(trigger: Trigger) -> list[str]:
    """The types of the shipped triggers in a phrase. A weak one, such as "hit", has to be all of it."""
    if trigger.language not in LANGUAGES:
        return []
    text = analyse(trigger.phrase)
    hits = shipped_index(trigger.language).find(text)
    return [hit.type for hit in hits if not hit.is_weak or len(hit.tokens) == len(text.words)]


@cache
def shipped_index(language: str) -> TriggerIndex:
    return TriggerIndex(Knowledge(), language)


def _amended(knowledge: Knowledge, language: str) -> Iterator[tuple[Trigger, bool, Trigger | None]]:
    """Each trigger under its base type, with whether it is weak, and the desk's own trigger that it stands for."""
    added = [trigger for trigger in knowledge.added_triggers if trigger.language == language]
    bases = {type_: base_type(knowledge, type_) for type_ in {trigger.type for trigger in added}}
    narrower = defaultdict(list)
    for trigger in sorted(added, key=lambda trigger: -len(trigger.phrase)):
        if not shipped_name(knowledge, trigger.type):
            narrower[bases[trigger.type]].append((words_of(trigger.phrase), trigger))
    removed = {(t.type, t.kind, words_of(t.phrase)) for t in knowledge.removed_triggers if t.language == language}
    for trigger, is_weak in shipped_triggers(language):
        name = knowledge.current_type(trigger.type)
        is_read = name or trigger.type in knowledge.heirs
        is_listed = is_read and not (removed and (name, trigger.kind, words_of(trigger.phrase)) in removed)
        owners = (own for words, own in narrower[trigger.type] if _is_variant(words_of(trigger.phrase), words))
        # An admin may have removed "flooding" only to make way for the new type, so it stays that type's, if weakly.
        if (owner := next(owners, None)) or is_listed:
            yield trigger, is_weak or not is_listed, owner
    for trigger in added:
        yield replace(trigger, type=bases[trigger.type]), False, trigger


def _is_variant(phrase: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Whether the phrase has the words, even in a longer word: "flash flood" and "floodwater" have "flood"."""
    inner, outer = " ".join(words), f" {' '.join(phrase)} "
    is_long = len(inner) >= _SHORTEST_STEM
    return f" {inner} " in outer or (is_long and (f" {inner}" in outer or f"{inner} " in outer))


def _prevailing(senses: list[Sense]) -> list[Sense]:
    """The senses of one form, where the desk's own replace the shipped ones of the same part of speech."""
    kept = []
    for sense in senses:
        rivals = [other for other in senses if (other.kind, other.tail) == (sense.kind, sense.tail)]
        if sense.is_own:
            # A plural that is listed as such, as "floods" is, may well be one occurrence.
            kept.append(sense._replace(is_inflected=all(other.is_inflected for other in rivals)))
        elif not any(other.is_own for other in rivals):
            kept.append(sense)
    return kept


def _hits(text: Text, tokens: range, senses: list[Sense]) -> list[Hit]:
    hits = []
    for sense in senses:
        if stop := _end_of_tail(text, tokens, sense.tail):
            whole = range(tokens.start, stop)
            hits.append(Hit(whole, sense.type, sense.kind, sense.is_weak, sense.is_inflected, sense.added))
    longest = max((len(hit.tokens) for hit in hits), default=0)
    return [hit for hit in hits if len(hit.tokens) == longest]


def _end_of_tail(text: Text, head: range, tail: tuple[str, ...]) -> int | None:
    if not tail:
        return head.stop
    ahead = text.after(head[-1], _LONGEST_GAP + len(tail))
    at = next((i for i in range(len(ahead)) if tuple(ahead[i : i + len(tail)]) == tail), None)
    return None if at is None else head.stop + at + len(tail)
