"""How well an event fits the description in a question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import OSA

from chainapp.ask.answer_types import AGENTS, ROLES_OF
from chainapp.ask.passages import Passages
from chainapp.ask.question import Question, QuestionTerm
from chainapp.ask.words import ATTACK, KILLING, WOUNDING, Cue, is_stop_word, listed_stems
from chainapp.events import Event, Taxonomy
from chainapp.events.evidence import evidence
from chainapp.nlp.places.countries import country_name
from chainapp.nlp.stems import stems_of

# How surely a word describes an event, by where it is found.
IN_FIELD, BESIDE_NAME, IN_SENTENCE, NEARBY, IN_DOCUMENT = 1.0, 0.85, 0.6, 0.4, 0.2
MIN_FIT = 0.7  # the mean over a question's words
_BESIDE = 6  # tokens
_PATIENTS = ROLES_OF["victim"]

Aliases = Mapping[tuple[str, ...], Sequence[tuple[str, ...]]]  # by stems: a name -> the names of the same actor


@dataclass(frozen=True, eq=False)
class SourcedEvent:
    """An event, with the document that it comes from."""

    event: Event
    passages: Passages
    aliases: Aliases

    @cached_property
    def names(self) -> list[tuple[str, tuple[str, ...]]]:
        """The role, or "place", and the stems of each name that the event has."""
        event, found = self.event, []
        for one in (*event.participants, *event.also.participants):
            wordings = [stems_of(name) for name in (one.name, *one.aliases) if name]
            others = [other for wording in wordings for other in self.aliases.get(wording, ())]
            found += [(str(one.role), stems) for stems in (*wordings, *others)]
        found += [("trigger", stems_of(event.type_span.text))] if event.type_span else []
        for place in filter(None, (event.place, *event.also.place)):
            names = (place.name, *place.within, country_name(place.country) if place.country else "")
            found += [("place", stems_of(name)) for name in names if name]
        return found

    @cached_property
    def patients(self) -> list[range]:
        """The mentions in the text of those who were harmed."""
        return self._mentions(_PATIENTS)

    @cached_property
    def sentences(self) -> set[int]:
        """The numbers of the sentences that mention the event. Labels have no spans, so their names are looked for."""
        text = self.passages.text
        tokens = [text.token_at(span.start) for _, span in evidence(self.event)]
        named = self.patients or self._mentions((*AGENTS, "weapon"))
        placed = self.passages.mentions(self.event.place.name) if self.event.place else []
        found = tokens + [mention.start for mention in named] or [mention.start for mention in placed] or [0]
        return {text.sentence_of[token] for token in found} if text.words else set()

    def _mentions(self, roles: Sequence[str]) -> list[range]:
        names = [name for one in self.event.participants if one.role in roles for name in (one.name, *one.aliases)]
        return [mention for name in names for mention in self.passages.mentions(name)]

    def sentence_for(self, question: Question, answer: str, must_have_it: bool = False) -> int | None:
        """The sentence that best shows the answer to the question."""
        passages, sentence_of = self.passages, self.passages.text.sentence_of
        answering = {sentence_of[mention.start] for mention in passages.mentions(answer)}
        signals = [{sentence_of[at] for at in passages.positions.get(term.stem, ())} for term in question.terms]
        signals += [answering, answering, self.sentences, *(passages.sentences_with(cue) for _, cue in question.cues)]
        choices = sorted(answering if must_have_it else self.sentences | answering)
        return max(choices, key=lambda n: sum(n in signal for signal in signals), default=None)


def fit(question: Question, report: SourcedEvent, idf: Mapping[str, float], types: Taxonomy) -> float:
    """Score an event against a question: about 1 if it is just as described, and 0 if it is not the one meant."""
    levels = {term: _level(term, question, report) for term in question.terms}
    needed = {term: levels[term] for term in question.telling}
    described = 1.0
    if needed:
        described = sum(idf[term.word] * level for term, level in needed.items()) / sum(idf[t.word] for t in needed)
        if described < MIN_FIT or any(level < _least(term, question) for term, level in needed.items()):
            return 0.0
    kind = min((_kind_fit(cue, question, tokens, report, types) for tokens, cue in question.cues), default=1.0)
    extras = [level for term, level in levels.items() if term not in needed]
    details = 0.9 + 0.07 * _whole_names(question, report) + 0.03 * max(extras, default=1)
    return described * kind * details


def _least(term: QuestionTerm, question: Question) -> float:
    """The lowest level at which a term may match. A victim's name must not be pieced together from other names."""
    if question.is_verb(term):  # the day of a kidnapping is not that of the release, though one sentence tells both
        return IN_FIELD
    return IN_SENTENCE if term.is_name and term.side == "patient" else IN_DOCUMENT


def _level(term: QuestionTerm, question: Question, report: SourcedEvent) -> float:
    roles = {role for role, stems in report.names if any(_is_same(term.stem, other) for other in stems)}
    if term.side == "agent":
        wrong = set(_PATIENTS)
    else:
        wrong = set(AGENTS) if term.side == "patient" or question.answer_type in AGENTS else set()
    if roles - wrong:
        return IN_FIELD
    if roles:
        return NEARBY
    text, tokens = report.passages.text, report.passages.positions.get(term.stem, ())
    if not tokens:
        return 0.0
    if term.stem in listed_stems("narrow cues"):
        return IN_FIELD
    if all(_is_of_something_else(term, question, report, token) for token in tokens):
        return IN_DOCUMENT
    if term.side in ("patient", "") and any(_is_beside(report, token) for token in tokens):
        return BESIDE_NAME
    gap = min(abs(text.sentence_of[token] - sentence) for token in tokens for sentence in report.sentences)
    return IN_SENTENCE if gap == 0 else NEARBY if gap == 1 else IN_DOCUMENT


def _is_same(asked: str, stored: str) -> bool:
    """One slip of the fingers is forgiven in a long word."""
    return asked == stored or (len(asked) > 6 and OSA.distance(asked, stored, score_cutoff=1) <= 1)


def _is_of_something_else(term: QuestionTerm, question: Question, report: SourcedEvent, token: int) -> bool:
    """Whether "of" gives the word another owner: the president of a cooperative is not the president of Peru."""
    stems = report.passages.stems
    if question.text.word(term.index + 1) != "of" or stems.word(token + 1) != "of":
        return False
    owners = {other.stem for other in question.terms if other.index > term.index} | set(stems_of("this that"))
    return owners.isdisjoint(stems.after(token, _BESIDE))


def _is_beside(report: SourcedEvent, token: int) -> bool:
    """Whether the token stands where a victim's title does: "Enrique Ruiz, the mayor of Achi"."""
    sentence = report.passages.text.sentence_around(token)
    near = (name for name in report.patients if name.start in sentence)
    return any(name.start - _BESIDE <= token < name.stop + _BESIDE for name in near)


def _whole_names(question: Question, report: SourcedEvent) -> float:
    """The share of the best name, and of the best place, that the question has. "Bus" fits a bus, not a bus station."""
    asked, best = {term.stem for term in question.terms}, {True: 0.0, False: 0.0}
    for role, stems in report.names:
        if words := [word for word in stems if not is_stop_word(word)]:
            best[role == "place"] = max(best[role == "place"], sum(word in asked for word in words) / len(words))
    return (best[False] * 2 + best[True]) / 3


def _kind_fit(cue: Cue, question: Question, tokens: range, report: SourcedEvent, types: Taxonomy) -> float:
    event = report.event
    asked = stems_of(" ".join(question.text.words[tokens.start : tokens.stop]))
    if any(event.type in types.family(meaning) for meaning in cue.meanings):
        # Someone who says "attack" would have said "bombing" of a bombing.
        return 1.0 if event.type in cue.meanings else 0.93
    if any(set(asked) <= set(stems) for _, stems in report.names):  # "death squads", "the fire station"
        return 0.95
    told = report.passages.sentences_with(cue)
    if {KILLING: event.killed, WOUNDING: event.wounded}.get(cue.meanings[0]) or told & report.sentences:
        return (1.0 if event.type == ATTACK else 0.92) if cue.is_loose else 0.8
    if cue.is_loose:
        return (0.9 if event.type == ATTACK else 0.75) if told or cue.meanings[0] == ATTACK else 0.0
    is_broader = any(event.type in types.lineage(meaning) for meaning in cue.meanings)
    return 0.7 if told and is_broader else 0.0
