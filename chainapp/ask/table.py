"""Counts and lists: questions that the events page's filter can express."""

from dataclasses import replace
from typing import Any

from chainapp.ask.answer_types import AGENTS, ROLES_OF
from chainapp.ask.archive import LONGEST_NAME
from chainapp.ask.question import Question, QuestionTerm
from chainapp.ask.words import KILLING, WOUNDING, Cue
from chainapp.events import Taxonomy
from chainapp.events.comparison import index_key
from chainapp.models import ActorAlias, Mention
from chainapp.nlp.places.lookup import country_code
from chainapp.nlp.tokens import words_of
from chainapp.search.filters import EventFilter, counted_events

_OUTCOMES = {KILLING: "killed OR murdered OR assassinated OR dead OR death", WOUNDING: "wounded OR injured OR hurt"}


def filter_for(question: Question, types: Taxonomy) -> tuple[EventFilter, list[QuestionTerm]]:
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
    """No name starts or ends with a word of the question's own grammar."""
    content = {term.index for term in question.terms} | {index for cue, _ in question.cues for index in cue}
    return all(
        end in content or (question.text.cased and question.text.capitalised(end)) for end in (tokens[0], tokens[-1])
    )


def _is_after(question: Question, tokens: range, named: set[int]) -> bool:
    return question.text.word(tokens.start - 1) == "," and tokens.start - 2 in named


def _meaning(words: str, term: QuestionTerm, question: Question) -> tuple[str, str]:
    """The filter's field that the words are a value for, if any."""
    key = index_key(words)

    def is_named(*roles: str) -> bool:
        return Mention.objects.filter(key=key, role__in=roles).exists()

    is_agent = is_named(*AGENTS) or ActorAlias.objects.filter(key=key).exists()
    is_patient = is_named(*ROLES_OF["victim"])
    if term.side != "place":
        # The filter takes an actor in any role, so a list can use it only for one who acted.
        could_act = is_agent and term.side != "patient" and question.answer_type not in AGENTS
        if could_act or (question.answer_type == "count" and (is_agent or is_patient)):
            return "actor", words
        if is_patient:
            return "", ""
    is_adjective = any(other.index == term.index + len(words_of(words)) for other in question.terms)  # "the US embassy"
    if not is_adjective and (len(key) > 3 or words.isupper()) and (code := country_code(words)):
        return "country", code
    return ("place", words) if is_named(Mention.PLACE) else ("", "")


def _with_kind(wanted: EventFilter, cue: Cue, question: Question, types: Taxonomy) -> EventFilter:
    known = [meaning for meaning in cue.meanings if meaning in types.parents]
    if cue.meanings[0] in _OUTCOMES:  # a desk may well code a murder as a plain attack
        if question.answer_type in ("killed", "wounded"):
            return wanted
        known = [name for name in known if name == "assassination" and counted_events().filter(type=name).exists()]
        if not (known and question.says("assassination assassinations assassinated assassinate")):
            return replace(wanted, q=_OUTCOMES[cue.meanings[0]])
    if len(known) > 1:  # "Where did the Red Front strike?" is not about a walkout, unless it has called one
        known = [name for name in known if replace(wanted, type=name).events().exists()] or known
    if not known:
        return replace(wanted, q=" OR ".join(word for word in cue.words if " " not in word))
    return replace(wanted, type=known[0])
