"""Counts and lists: questions that the events page's filter can express."""

from dataclasses import replace
from typing import Any

from chainapp.ask.archive import LONGEST_NAME
from chainapp.ask.question import Question, Term
from chainapp.ask.wants import AGENTS
from chainapp.ask.words import ATTACK, KILLING, WOUNDING, Cue
from chainapp.events import Taxonomy
from chainapp.finding.filters import EventFilter, counted_events
from chainapp.finding.mentions import name_key
from chainapp.models import ActorAlias, Mention
from chainapp.places.lookup import country_code

_OUTCOMES = {KILLING: "killed OR murdered OR assassinated OR dead OR death", WOUNDING: "wounded OR injured OR hurt"}


def filter_for(question: Question, types: Taxonomy) -> tuple[EventFilter, list[Term]]:
    """The filter, and the terms that it has no field for."""
    fields: dict[str, Any] = {"since": question.period.since, "until": question.period.until}
    left, named = {term.index: term for term in question.terms}, set[int]()
    text = question.text
    for length in range(LONGEST_NAME, 0, -1):
        for tokens in (range(first, first + length) for first in range(len(text.words) - length + 1)):
            terms = [left[index] for index in tokens if index in left]
            if not terms or named.intersection(tokens) or not _could_be_name(question, tokens):
                continue
            field, value = _meaning(text.span(tokens.start, tokens.stop).text, terms[0], question)
            # "Miraflores, Lima" names one place twice.
            if field and (field not in fields or (field == "place" and _is_after(question, tokens, named))):
                fields.setdefault(field, value)
                named.update(tokens)
                left = {index: term for index, term in left.items() if index not in tokens}
    kinds = sorted((cue for tokens, cue in question.cues if tokens.start not in named), key=lambda cue: cue.is_loose)
    wanted = EventFilter(**fields)
    return _with_kind(wanted, kinds[0], question, types) if kinds else wanted, list(left.values())


def _could_be_name(question: Question, tokens: range) -> bool:
    ends = {term.index for term in question.terms} | {index for cue, _ in question.cues for index in cue}
    return (tokens.start in ends and tokens[-1] in ends) or (
        question.text.cased and all(map(question.text.capitalised, (tokens.start, tokens[-1])))
    )


def _is_after(question: Question, tokens: range, named: set[int]) -> bool:
    return question.text.word(tokens.start - 1) == "," and tokens.start - 2 in named


def _meaning(words: str, term: Term, question: Question) -> tuple[str, str]:
    """The filter's field that the words are a value for, if any."""
    key = name_key(words)

    def is_named(*roles: str) -> bool:
        return Mention.objects.filter(key=key, role__in=roles).exists()

    is_counted = question.wants == "count"
    if term.side != "place":
        if (
            not is_counted
            and is_named("victim", "target", "affected")
            and term.side != "agent"
            and not is_named(*AGENTS)
        ):
            return "", ""
        could_act = is_counted or (term.side != "patient" and question.wants not in AGENTS)
        if could_act and (is_named(*AGENTS) or ActorAlias.objects.filter(key=key).exists()):
            return "actor", words
    if (len(key) > 3 or words.isupper()) and (code := country_code(words)):
        return "country", code
    return ("place", words) if is_named(Mention.PLACE) else ("", "")


def _with_kind(wanted: EventFilter, cue: Cue, question: Question, types: Taxonomy) -> EventFilter:
    known = [meaning for meaning in cue.meanings if meaning in types.parents]
    if cue.meanings[0] in _OUTCOMES:
        if question.wants in ("killed", "wounded"):
            return wanted
        if not question.says("assassination assassinations assassinated assassinate") or not _is_used(known):
            return replace(wanted, q=_OUTCOMES[cue.meanings[0]])
    if ATTACK in known and wanted.actor and question.wants != "events":  # "Where did the Red Front strike?"
        known.sort(key=lambda name: not replace(wanted, type=name).events().exists())
    if not known:
        return replace(wanted, q=" OR ".join(word for word in cue.words if " " not in word))
    return replace(wanted, type=next((name for name in known if _is_used([name])), known[0]))


def _is_used(types: list[str]) -> bool:
    return counted_events().filter(type__in=types).exists()
