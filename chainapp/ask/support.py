"""Whether the passage that an answer was read from bears out the question."""

from collections.abc import Sequence
from typing import NamedTuple

from chainapp.ask.archive import DocumentArchive
from chainapp.ask.passages import Passages
from chainapp.ask.question import Question
from chainapp.ask.reader import ReaderAnswer
from chainapp.ask.words import ATTACK
from chainapp.nlp.tokens import word_set
from chainapp.nlp.word_lists import listed

_NEAR = 7  # tokens between a verb and the one whom it befell
_SPEAKING = word_set("said says told according by has have")


class Support(NamedTuple):
    """How far the passage of an answer bears out the question as it was asked. Each is from 0 to 1."""

    described: float  # the mean over its terms
    weakest: float  # the term that is furthest away
    kind: float  # whether it tells of that kind of happening
    befell: float  # whether that happened to the one whom the question names
    dated: float

    @property
    def is_enough(self) -> bool:
        return self.described >= 0.8 and self.weakest >= 0.5 and min(self.kind, self.befell, self.dated) >= 0.5


def support_for(question: Question, reader_answer: ReaderAnswer, archive: DocumentArchive) -> Support:
    passages = archive.passages(reader_answer.document)
    sentence_of, verbs = passages.text.sentence_of, verbs_for(question, passages)

    def level(tokens: Sequence[int], elsewhere: float) -> float:
        gap = min((abs(sentence_of[token] - reader_answer.sentence) for token in tokens), default=None)
        return 0.0 if gap is None else 1.0 if gap == 0 else 0.8 if gap == 1 else elsewhere

    levels = {t: level(passages.positions.get(t.stem, ()), 0.7 if t.side == "place" else 0.4) for t in question.needed}
    idf = {term: 0.2 + archive.idf(term.word) for term in levels}
    described = sum(idf[term] * levels[term] for term in levels) / sum(idf.values()) if levels else 0.0
    kind = level([tokens.start for tokens in verbs], 0.3) if question.cues else 1.0
    patients = [term for term in levels if term.side in ("patient", "")]
    befell = 1.0
    if patients and question.cues:
        befell = max((_befell(at, verbs, passages) for at in passages.positions.get(patients[0].stem, ())), default=0)
    return Support(described, min(levels.values(), default=0), kind, befell, _dated(question, reader_answer, passages))


def verbs_for(question: Question, passages: Passages) -> list[range]:
    """The words of the text for what the question says happened. Any violence will do for "attack"."""
    wanted = [cue for _, cue in question.cues if not cue.is_loose] or [cue for _, cue in question.cues]
    is_any = any(cue.meanings[0] == ATTACK for cue in wanted)
    return [tokens for tokens, told in passages.cues if is_any or any(map(told.bears_out, wanted))]


def _befell(token: int, verbs: Sequence[range], passages: Passages) -> float:
    """Score the token as the verb's patient: 1 in "killed the mayor", 0 in "the mayor deplored it", else 0.5."""
    text, sentence = passages.text, passages.text.sentence_around(token)
    for verb in (verb for verb in verbs if verb.start in sentence):
        is_passive = any(word in listed("passive", "en") or word == "s" for word in text.before(verb.start, 2))
        if 0 <= token - verb.stop < _NEAR or 0 < verb.start - token <= (3 * _NEAR if is_passive else 2):
            return 1.0
    harms = {tokens.start for tokens, _ in passages.cues if tokens.start in sentence}
    later = [at for at in range(token + 1, min(token + _NEAR, sentence.stop)) if at not in harms]
    acts = any(text.words[at].endswith("ed") or text.words[at] in _SPEAKING for at in later)
    return 0.5 if harms and not acts and _SPEAKING.isdisjoint(text.before(token, 4)) else 0.0


def _dated(question: Question, reader_answer: ReaderAnswer, passages: Passages) -> float:
    period, text = question.period, passages.text
    if not period:
        return 1.0
    near = [
        (gap, date)
        for date in passages.dates
        if date.span and (gap := abs(text.sentence_of[text.token_at(date.span.start)] - reader_answer.sentence)) <= 1
    ]
    if any(period.holds(date) for _, date in near):
        return 1.0
    is_of_another_day = any(gap == 0 for gap, _ in near)
    return 0.6 * bool(not is_of_another_day and passages.published and period.could_be_reported_on(passages.published))
