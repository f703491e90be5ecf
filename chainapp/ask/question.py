"""A question in everyday English, as what it asks for and a description of an event."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from chainapp.ask.answer_types import AnswerType, find_answer_type
from chainapp.ask.period import Period, find_periods
from chainapp.ask.words import Cue, cues, is_stop_word, listed_stems, words_for
from chainapp.errors import UserError
from chainapp.intake.text import storable
from chainapp.nlp.stems import stem, stemmed
from chainapp.nlp.tokens import Text, analyse, word_set
from chainapp.nlp.word_lists import listed

LONGEST = 500  # characters

Side = Literal["agent", "patient", "place", "source", ""]

DETERMINERS = word_set("the a an this that those these his her its their s some any")
_PREPOSITIONS = word_set("of in on at near against by to from about with outside inside around into involving")
_NOUNS = ("people", "things", "assailants", "weapons")
_INTRANSITIVE = word_set("die explode perish lose go happen occur take")
_SAYING = word_set("say blame accuse suspect think believe hold identify attribute")
_INSIDE_NAMES = ("-", "'", "s", ".", '"')
_PLACING = word_set("in near outside around across within")
_DO, _BE = word_set("did do does has have had"), word_set("was were is are got get been")
_CONTRACTIONS = {
    r"\b(who|what|where|when)['’]?s\b": r"\1 is",
    r"\b(who|what|where|when)['’]d\b": r"\1 did",
    r"\b(is|are|was|were|do|does|did|has|have|had|could|would)n['’]?t\b": r"\1 not",
    r"(?:#|\bno\.) of\b": "number of",
    "&": " and ",
}


@dataclass(frozen=True)
class QuestionTerm:
    """A word that describes the event."""

    index: int  # among the question's tokens
    word: str
    stem: str
    side: Side  # whether it names who acted, who or what was acted on, where, or who says so
    required: bool  # False if it may be only a turn of phrase
    is_name: bool
    phrase: int  # the first token of its noun phrase


@dataclass(frozen=True)
class Question:
    text: Text
    answer_type: AnswerType
    question_phrase: range  # the characters that show the answer type
    terms: tuple[QuestionTerm, ...]
    cues: tuple[tuple[range, Cue], ...]  # each with its tokens
    periods: tuple[Period, ...]

    @property
    def period(self) -> Period:
        return self.periods[0] if self.periods else Period()

    @property
    def telling(self) -> list[QuestionTerm]:
        """The terms that matter, all of which an answer's document has to have."""
        return [term for term in self.terms if term.stem not in listed_stems("vague names") and term.side != "source"]

    @property
    def needed(self) -> list[QuestionTerm]:
        """The terms that have to be near the answer."""
        return [term for term in self.telling if term.required] or self.telling

    def is_verb(self, term: QuestionTerm) -> bool:
        """Whether it tells of some happening that no cue does, as "released" and "escape" do."""
        is_last = all(other.index != term.index + 1 for other in self.terms) and not term.is_name
        is_infinitive = (
            term.index > term.phrase and term.index == self.terms[-1].index and self.says("did") and not self.cues
        )
        return is_last and (term.word.endswith("ed") or is_infinitive)

    @property
    def has_unknown_verb(self) -> bool:
        return any(map(self.is_verb, self.telling))

    def says(self, words: str) -> bool:
        """Whether the question has any of these space-separated words."""
        return not word_set(words).isdisjoint(self.text.words)


def checked(typed: str) -> str:
    """The question on one line. Raises UserError if it is empty or too long."""
    typed = " ".join(storable(typed).split())
    if not any(map(str.isalnum, typed)):
        raise UserError("Type a question, such as “Who attacked the embassy in Lima?”")
    if len(typed) > LONGEST:
        raise UserError(f"A question may be at most {LONGEST} characters long.")
    return typed


def parse(
    typed: str, types: Iterable[str] = (), today: datetime.date | None = None, newest: datetime.date | None = None
) -> Question:
    """Parse a question. `types` are the desk's types of event, and `newest` is the date of its newest event."""
    for contraction, full in _CONTRACTIONS.items():
        typed = re.sub(contraction, full, typed, flags=re.IGNORECASE)
    text, today = analyse(typed), today or datetime.date.today()
    stems = stemmed(text)
    answer_type, question_phrase = find_answer_type(text.folded)
    periods = tuple(find_periods(text, today, newest or today))
    found = tuple(one for one in cues(tuple(sorted(types))).find(stems) if not is_name_at(text, one[0]))
    verbs = {index for tokens, _ in found for index in tokens}
    narrow = {index for index in verbs if stems.words[index] in listed_stems("narrow cues")}
    taken = (
        {index for period in periods for index in period.tokens}
        | (verbs - narrow)
        | {index for index, start in enumerate(text.starts) if start in question_phrase}
    )
    content = [
        index
        for index in range(len(text.words))
        if index not in taken and (is_name_at(text, range(index, index + 1)) or not is_framing(text, index))
    ]
    clause = _Clause(text, verbs, set(content))
    terms = tuple(clause.term(i) for i in content)
    return Question(text, answer_type, question_phrase, terms, found, periods)


def is_framing(text: Text, index: int) -> bool:
    """Whether the word only shapes the question. "Plant" does in "who planted it", and not in "the plant"."""
    word = text.words[index]
    is_thing = word in listed("things", "en") and text.word(index - 1) not in _DO | {"who", "to"}
    is_listed = stem(word) in listed_stems("frame") or word in words_for("filler")
    return is_stop_word(word) or (is_listed and not is_thing)


def is_name_at(text: Text, tokens: range) -> bool:
    """Whether capitals mark the words as a name, as in "Mike Hurt" or "Banco Day"."""
    first = tokens.start
    is_title_case = all(text.capitalised(i) for i, word in enumerate(text.words) if len(word) > 3 and word.isalpha())
    is_capitalised = text.capitalised(first) and text.raw[text.starts[first] + 1 : text.ends[first]].islower()
    is_opening = first == text.sentence_around(first).start
    return is_capitalised and not is_opening and not is_title_case and not is_stop_word(text.words[first])


@dataclass(frozen=True)
class _Clause:
    """As much of the grammar as it takes to tell a word's part in the description."""

    text: Text
    verbs: set[int]  # the tokens of cues
    content: set[int]

    def term(self, index: int) -> QuestionTerm:
        word, is_name = self.text.words[index], is_name_at(self.text, range(index, index + 1))
        phrase = self._phrase(index, through=("of", *_INSIDE_NAMES, *DETERMINERS))
        return QuestionTerm(
            index, word, stem(word), self._side(phrase), is_name or self._is_required(index), is_name, phrase.start
        )

    def _side(self, phrase: range) -> Side:
        before, after = self.text.word(phrase.start - 1), phrase.stop
        if before in _PLACING:
            return "place"
        if before == "by" or (before in ("on", "to") and self.text.word(phrase.start - 2) in ("blamed", "attributed")):
            return "agent"
        if before in _DO and self.text.word(after) in _SAYING:  # "Who did the police blame?"
            return "source"
        if before in _DO and after in self.verbs and not self.text.word(after).endswith("ing"):
            # Not in "did the mayor die" or "did the embassy bombing happen".
            return "agent" if _INTRANSITIVE.isdisjoint([self.text.word(after), self.text.word(after + 1)]) else ""
        is_object = phrase.start - 1 in self.verbs or (before in ("on", "against") and phrase.start - 2 in self.verbs)
        return "patient" if is_object or (before in _BE and self.text.word(after).endswith("ed")) else ""

    def _is_required(self, index: int) -> bool:
        """Whether evidence must have the word: nouns that hang on a cue or preposition, but not stray verbs."""
        word, phrase = self.text.words[index], self._phrase(index, through=(*_INSIDE_NAMES, "and"))
        if index in self.verbs or any(word in listed(name, "en") for name in _NOUNS):
            return True
        if word.endswith("ed") and not self.verbs:  # it stands in for a cue: "When was the statue defaced?"
            return True
        if word.endswith(("ly", "ed")) and index == max(self.content.intersection(phrase)):
            return word.endswith("ly") and self.text.word(index - 1) in DETERMINERS | _PREPOSITIONS  # "the family"
        before = self.text.word(phrase.start - 1)
        if before == "to" and phrase.start - 2 not in self.verbs and self.text.word(phrase.start - 2) != "happened":
            return False
        is_near_verb = phrase.start - 1 in self.verbs or phrase.stop in self.verbs
        return is_near_verb or before in DETERMINERS | _PREPOSITIONS | _BE | _DO or len(self.content) == len(phrase)

    def _phrase(self, index: int, through: tuple[str, ...]) -> range:
        """The content words around the token, and the words that join them."""

        def joins(at: int) -> bool:
            return at in self.content or self.text.word(at) in through

        start = stop = index
        while joins(start - 1):
            start -= 1
        while joins(stop):
            stop += 1
        return range(start, stop)
