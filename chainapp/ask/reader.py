"""The environment that a rewritten question is put to: a retriever over the archive, then a lexical reader."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from chainapp.ask.answer_types import AnswerType
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.candidates import AnswerCandidate, candidates
from chainapp.ask.passages import Passages
from chainapp.core.crashes import left_out_on_crash
from chainapp.nlp.stems import stem
from chainapp.nlp.tokens import Text

DOCUMENTS = 3  # read for one question
_IN_NEXT_SENTENCE, _IN_DOCUMENT = 0.5, 0.25
_NEARNESS = 0.2  # its share in the confidence
_REACH = 8  # tokens at which a word counts half for an answer's nearness

Found = list[tuple[float, list[int]]]  # for each word of the question that a document has, its weight and its tokens


class ReaderAnswer(NamedTuple):
    candidate: AnswerCandidate
    words: tuple[str, ...]  # that the text has for it
    document: int
    sentence: int
    confidence: float  # from 0 to 1


class Reader:
    def __init__(self, archive: DocumentArchive) -> None:
        self.archive = archive
        self._candidates = lru_cache(maxsize=4000)(self._find_candidates)

    def read(self, words: Sequence[str], answer_type: AnswerType) -> ReaderAnswer | None:
        """Retrieve documents and extract the best answer. Rare or repeated words count more; kidnap* is a prefix."""
        weights = {word: times * self.archive.idf(word) for word, times in Counter(words).items()}
        reader_answers = (
            self._best_in(document, weights, answer_type) for document in self.archive.search(words, DOCUMENTS)
        )
        return max(filter(None, reader_answers), key=lambda reader_answer: reader_answer.confidence, default=None)

    def _best_in(self, document: int, weights: dict[str, float], answer_type: AnswerType) -> ReaderAnswer | None:
        passages, total = self.archive.passages(document), sum(weights.values())
        text = passages.text
        found = [(weight / total, at) for word, weight in weights.items() if (at := _positions(passages, word))]
        asked, fits = {token for _, tokens in found for token in tokens}, _sentence_fits(found, text)
        best = None
        for candidate in self._candidates(document, answer_type) if fits else ():
            sentence = (
                max(fits, key=fits.__getitem__) if candidate.is_general else text.sentence_of[candidate.tokens[0]]
            )
            fit, worth = (1 - _NEARNESS) * fits.get(sentence, 0), (1 + candidate.prior) / 2
            if not fit or (best and (fit + _NEARNESS) * worth <= best.confidence):
                continue
            tokens = [at for at in candidate.tokens if text.words[at][0].isalnum() and not candidate.is_general]
            confidence = (fit + _NEARNESS * _nearness(tokens, found)) * worth
            if not (tokens and asked.issuperset(tokens)) and (best is None or confidence > best.confidence):
                best = ReaderAnswer(candidate, tuple(text.words[at] for at in tokens), document, sentence, confidence)
        return best

    def _find_candidates(self, document: int, answer_type: AnswerType) -> list[AnswerCandidate]:
        passages, found = self.archive.passages(document), []
        with left_out_on_crash(passages.text.raw):
            found = list(candidates(passages, answer_type, self.archive.groups))
        return sorted(found, key=lambda candidate: (candidate.tokens.start, candidate.tokens.stop))


def _sentence_fits(found: Found, text: Text) -> dict[int, float]:
    """For each sentence at or next to a word of the question: how much of the question is there, from 0 to 1."""
    anywhere = _IN_DOCUMENT * sum(weight for weight, _ in found)
    fits: dict[int, float] = {}
    for weight, tokens in found:
        within = {text.sentence_of[token] for token in tokens}
        for sentence in {number + step for number in within for step in (-1, 0, 1)}:
            if 0 <= sentence < len(text.sentences):
                level = 1 if sentence in within else _IN_NEXT_SENTENCE
                fits[sentence] = fits.get(sentence, anywhere) + weight * (level - _IN_DOCUMENT)
    return fits


def _nearness(answer: list[int], found: Found) -> float:
    if not answer:
        return 0.0
    gaps = ((weight, min(max(answer[0] - at, at - answer[-1], 0) for at in tokens)) for weight, tokens in found)
    return sum(weight * _REACH / (_REACH + gap) for weight, gap in gaps)


def _positions(passages: Passages, word: str) -> list[int]:
    return passages.starting_with(word[:-1]) if word.endswith("*") else passages.positions.get(stem(word), [])
