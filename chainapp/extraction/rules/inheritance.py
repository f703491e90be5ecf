"""What a desk's own types inherit from the shipped ones, so that they are found before any review.

A type whose name is a shipped type's, in other words, takes all of its events: "abduction" takes kidnappings. One whose
name is a trigger of it takes those that have its words: "air/drone strike" takes some shellings. The name of a type
that is like no shipped one becomes its trigger.
"""

import re
from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from chainapp.chain.knowledge import Example, Heirs, Knowledge, Trigger, TypeCues
from chainapp.events import STARTING_TYPES, Codebook, Event, TypeEntry
from chainapp.extraction.rules.triggers import LISTS, shipped_index, shipped_name
from chainapp.nlp.stems import stem, stems_of
from chainapp.nlp.tokens import Text, analyse, words_of
from chainapp.nlp.word_lists import read_lists

_ALTERNATIVES = re.compile(r"\s*(?:[/,;&()]|\bor\b|\band\b)\s*")
_CATCH_ALLS = frozenset({"other", "others", "unknown", "misc", "miscellaneous", "general", "event", "incident", "none"})
_LINKS = frozenset({"a", "an", "the", "of", "to", "with", "against", "on", "in", "by", "for", "from"})
_SHORTEST_PREFIX = 5  # letters of a cue that may begin a longer word outside the trigger


def knowledge_of(codebook: Codebook, **more: Any) -> Knowledge:
    """The knowledge of a desk that has this codebook."""
    knowledge = Knowledge.of(codebook, **more)
    own = [entry for entry in codebook.types if not shipped_name(knowledge, entry.name)]
    if not own:
        return knowledge
    sources = {entry.name: _sources(entry, knowledge) for entry in own}
    heirs = {}
    for shipped in STARTING_TYPES.parents:
        general = knowledge.current_type(shipped) or _general_heir(shipped, own, knowledge)
        broader = knowledge.types.lineage(general)[1:] if general else ()
        related = [entry for entry in own if shipped in sources[entry.name] and entry.name not in broader]
        heirs[shipped] = Heirs(general, tuple(_cues(entry, shipped, codebook) for entry in related))
    # A type with no heir is still read, so that a deadly flood is not taken for an attack, unless none has one.
    heirs = heirs if any(map(any, heirs.values())) else {}
    parents = set(knowledge.types.parents.values())
    unrelated = [entry for entry in own if not sources[entry.name] and entry.name not in parents]
    implied = [trigger for entry in unrelated for trigger in _implied_triggers(entry)]
    if sum(map(any, heirs.values())) == 1:  # on a desk with one subject, even a weak trigger is meant as its type
        generals = {heir.general for heir in heirs.values()}
        narrow = [entry for entry in own if sources[entry.name] and entry.name not in generals]
        implied += [one for entry in narrow for one in _implied_triggers(entry) if one.phrase == entry.name]
    return replace(knowledge, heirs=heirs, added_triggers=[*knowledge.added_triggers, *implied])


def inherited(event: Event, text: Text, knowledge: Knowledge) -> Event:
    """An event of a shipped type, under the heir that its sentence shows best. If it shows none, it is unchanged."""
    if not (heirs := knowledge.heirs.get(event.type)) or not heirs.candidates or not text.sentences:
        return event
    trigger = text.tokens_in(event.type_span) if event.type_span else range(0)
    sentence = text.sentence_around(trigger.start)
    near, far = ({stem(text.words[index]) for index in tokens} for tokens in (trigger, sentence))
    scores = {cues.type: _score(cues, near, far) for cues in heirs.candidates}
    # A tie goes to the general type, and otherwise to the narrowest.
    ranked = sorted(
        scores, key=lambda name: (-scores[name], name != heirs.general, -len(knowledge.types.lineage(name)))
    )
    if not scores[ranked[0]]:
        return event.but(runners_up=event.runners_up.but(type=(*ranked[:2], *event.runners_up.type)))
    others = (*(name for name in ranked[1:] if scores[name]), event.type, *event.runners_up.type)
    return event.but(type=ranked[0], runners_up=event.runners_up.but(type=others))


def under_heirs(example: Example, knowledge: Knowledge) -> Example:
    """A shipped example, labelled with the desk's types."""
    events = example.events
    if knowledge.heirs:
        text = analyse(example.text)
        events = tuple(inherited(event, text, knowledge) for event in events)
    return replace(example, events=knowledge.renamed(events))


def _score(cues: TypeCues, trigger: set[str], sentence: set[str]) -> int:
    def in_trigger(cue: str) -> bool:
        return any(word.startswith(cue) for word in trigger)  # "air" in "airstrike"

    def in_sentence(cue: str) -> bool:
        is_long = len(cue) >= _SHORTEST_PREFIX
        return cue in sentence or in_trigger(cue) or (is_long and any(word.startswith(cue) for word in sentence))

    by_name = [2 + 2 * any(map(in_trigger, name)) for name in cues.names if all(map(in_sentence, name))]
    by_hint = [1 + 2 * (hint in trigger) for hint in cues.hints if hint in sentence]
    return max([0, *by_name, *by_hint])


def _general_heir(shipped: str, own: list[TypeEntry], knowledge: Knowledge) -> str | None:
    """The narrowest type with one of its names, or else its parent's heir if the desk tells no child apart by name."""

    def phrases(entry: TypeEntry) -> list[str]:
        return [*_alternatives(entry.name), *entry.nouns.get("en", ())]

    if named := [entry.name for entry in own if not _names(shipped).isdisjoint(map(stems_of, phrases(entry)))]:
        return max(named, key=lambda name: len(knowledge.types.lineage(name)))
    parent = STARTING_TYPES.parents[shipped]
    if not parent or any(map(knowledge.current_type, STARTING_TYPES.family(parent) - {parent})):
        return None
    return knowledge.current_type(parent) or _general_heir(parent, own, knowledge)


def _sources(entry: TypeEntry, knowledge: Knowledge) -> set[str]:
    """The shipped types whose events may be of this type: by its name, or its ancestors', or its description."""
    for name in knowledge.types.lineage(entry.name):
        shipped = shipped_name(knowledge, name)
        if found := STARTING_TYPES.family(shipped) if shipped else _signalled_by_name(name):
            return found
    if entry.parent or not _implied_triggers(entry):
        return set()
    hits = shipped_index("en").find(analyse(entry.description))
    described = {hit.type for hit in hits if not hit.is_weak and hit.kind == "noun"}
    return described if len(described) == 1 else set()


@lru_cache(maxsize=1024)
def _signalled_by_name(name: str) -> set[str]:
    found = set()
    for phrase in _alternatives(name):
        text = analyse(phrase)
        # A name ends with its head. A weak trigger has other meanings, so the rest must bear it out.
        heads = [
            hit for hit in shipped_index("en").find(text) if hit.kind == "noun" and hit.tokens.stop == len(text.words)
        ]
        strong = {hit.type for hit in heads if not hit.is_weak or hit.tokens.start == 0}
        named = {shipped for shipped in STARTING_TYPES.parents if stems_of(phrase) in _names(shipped)}
        found |= named or strong or {hit.type for hit in heads if _is_borne_out(hit.type, stems_of(phrase))}
    return found


def _is_borne_out(shipped: str, name: tuple[str, ...]) -> bool:
    return name[-1:] in _names(shipped) or not _vocabulary(shipped).isdisjoint(name[:-1])


def _cues(entry: TypeEntry, shipped: str, codebook: Codebook) -> TypeCues:
    names = []
    for phrase in _alternatives(entry.name):
        stems = tuple(stem(word) for word in words_of(phrase) if word.isalnum() and word not in _LINKS)
        is_head_implied = len(stems) > 1 and stems[-1] in {*_vocabulary(shipped), *stems_of(shipped), "attack"}
        if stems and stems not in _names(shipped):
            names.append(stems[:-1] if is_head_implied else stems)
    hints: set[str] = set()
    if not entry.parent or _signalled_by_name(entry.name):
        uses = _uses(codebook)
        verbs = {stems_of(verb)[0] for key, phrases in _lists(shipped).items() if "verbs" in key for verb in phrases}
        hints = {word for word in stems_of(entry.description) if uses[word] == 1} & _vocabulary(shipped) - verbs
    return TypeCues(entry.name, tuple(names), tuple(sorted(hint for hint in hints if (hint,) not in _names(shipped))))


def _implied_triggers(entry: TypeEntry) -> list[Trigger]:
    """Its name, and the name's last word if the description uses that too: "recall", for "product recall"."""
    if "en" in (*entry.nouns, *entry.verbs):
        return []
    phrases = _alternatives(entry.name)
    if len(phrases) > 1 and any(not _LINKS.isdisjoint(phrase.split()) for phrase in phrases):
        return []  # the slash in "change to group/activity" parts two words, and not two names
    phrases = [phrase for phrase in phrases if phrase[0].isalnum() and _CATCH_ALLS.isdisjoint(phrase.split()[:1])]
    heads = [phrase.split()[-1] for phrase in phrases if _LINKS.isdisjoint(phrase.split())]
    verbs = [head for head in heads if stem(head) in stems_of(entry.description) and head not in _CATCH_ALLS]
    nouns = [Trigger(phrase, entry.name, "en", "noun") for phrase in dict.fromkeys([*phrases, *verbs])]
    return [*nouns, *(Trigger(verb, entry.name, "en", "verb") for verb in verbs)]


def _alternatives(name: str) -> list[str]:
    return [part for part in _ALTERNATIVES.split(name.replace("_", " ")) if part.strip()]


@lru_cache(maxsize=2)
def _uses(codebook: Codebook) -> Counter[str]:
    """How many types' descriptions have each stem."""
    return Counter(word for entry in codebook.types for word in set(stems_of(entry.description)))


def _lists(shipped: str) -> dict[str, list[str]]:
    return read_lists(LISTS / "en.ini")[shipped]


@cache
def _names(shipped: str) -> frozenset[tuple[str, ...]]:
    return frozenset(map(stems_of, (shipped, *_lists(shipped)["names"])))


@cache
def _vocabulary(shipped: str) -> frozenset[str]:
    """The stems of its nouns and signs of one word."""
    phrases = (stems_of(phrase) for key, listed in _lists(shipped).items() if "verbs" not in key for phrase in listed)
    return frozenset(stems[0] for stems in phrases if len(stems) == 1)
