"""Whether a question asks for something that an event records. One that does not gets "I don't know"."""

from itertools import dropwhile, takewhile

from chainapp.ask.question import DETERMINERS, Question
from chainapp.ask.words import is_stop_word, listed_stems
from chainapp.nlp.stems import stem
from chainapp.nlp.tokens import word_set

OUT_OF_SCOPE = "Events record who did what to whom, where, when, with what, and how many were killed or wounded."
_COPULAS = word_set("was were is are")
_BESIDE = word_set("with at near beside around there outside inside")
_LATER = word_set("after following")


def is_in_scope(question: Question) -> bool:
    if question.answer_type == "other":
        return False
    if not question.cues:
        has_verb = any(term.required and term.word.endswith("ed") for term in question.terms)
        return has_verb or not listed_stems("about events").isdisjoint(map(stem, question.text.words))
    if question.answer_type == "perpetrator":
        return not _asks_for_a_third_party(question)
    return question.answer_type not in ("place", "date") or not _asks_for_a_sequel(question)


def _asks_for_a_third_party(question: Question) -> bool:
    """Whether "who" means someone other than the perpetrator: "Who was the judge in the killing?"."""
    if question.text.folded[question.question_phrase.start : question.question_phrase.stop] != "who":
        return False
    tokens = _predicate(question)
    words = [question.text.words[index] for index in tokens]
    if not listed_stems("blame").isdisjoint(map(stem, words)):
        return False
    is_beside = bool(words) and words[0] in _BESIDE and question.text.word(tokens[0] - 1) in _COPULAS
    return is_beside or any(map(_is_telling, words))


def _asks_for_a_sequel(question: Question) -> bool:
    """Whether it asks about what followed the event: "When was the trial for the killing?"."""
    text, first_cue = question.text, question.cues[0][0].start
    asked = text.token_at(question.question_phrase.start)
    if not _LATER.isdisjoint(text.words[asked:first_cue]):
        return True
    tokens = _predicate(question)
    has_own_noun = bool(tokens) and text.word(tokens[0] - 1) == "the" and _is_telling(text.words[tokens[0]])
    return has_own_noun and tokens[-1] == first_cue - 2 and text.words[tokens[-1]] in ("for", "over")


def _predicate(question: Question) -> list[int]:
    """The tokens after "who was the", up to the next noun phrase or cue."""
    words = question.text.words
    stops = {tokens.start for tokens, _ in question.cues} | {term.index for term in question.terms if term.is_name}
    following = range(question.text.token_at(question.question_phrase.stop - 1) + 1, len(words))
    opened = dropwhile(lambda index: words[index] in _COPULAS | DETERMINERS, following)
    return list(takewhile(lambda index: index not in stops and words[index] not in DETERMINERS, opened))


def _is_telling(word: str) -> bool:
    return not (is_stop_word(word) or word.endswith("ly") or stem(word) in listed_stems("frame"))
