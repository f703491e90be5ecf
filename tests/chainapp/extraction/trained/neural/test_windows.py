import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from chainapp.chain.knowledge import Example, Knowledge
from chainapp.extraction.trained import dataset
from chainapp.extraction.trained.neural.runtime import WordPieces
from chainapp.extraction.trained.neural.windows import Batch, windows
from chainapp.extraction.trained.phrases import CandidateSpans
from tests.chainapp.extraction.trained.neural.tiny import tokenizer_json

SPLITTER = WordPieces(tokenizer_json(["bomb", "the"]))
WORDS = st.sampled_from(["bomb", "the", "of", "Quetta", "14", "été", "🔥", "police", "-"])
TEXTS = st.lists(st.lists(WORDS, min_size=1, max_size=25).map(" ".join), min_size=1, max_size=8).map(".\n\n".join)


def page_of(text):
    return dataset.labelled([Example(text, ())], Knowledge())[0].page


def pieces_of(page, first, last):
    return [piece for word in page.text.words[first : last + 1] for piece in SPLITTER.of(word)]


@given(TEXTS, st.integers(1, 2))
def test_every_stretch_of_a_batch_holds_the_pieces_of_its_sentence_or_phrase(text, step):
    page = page_of(f"Bomb. {text}")
    sentences = page.every_sentence[::step]
    phrases = CandidateSpans.of(page, sentences)
    read = list(windows(page, sentences, phrases, SPLITTER))
    batch = Batch.of(read, 8)
    assert np.concatenate([window.phrases for window in read]).tolist() == list(range(len(phrases)))

    def held(stretches):
        return [batch.pieces.ravel()[first : last + 1].tolist() for first, last in stretches]

    assert held(batch.phrases) == [pieces_of(page, *ends) for ends in zip(phrases.firsts, phrases.lasts, strict=True)]
    assert held(batch.sentences) == [pieces_of(page, page.bounds[at], page.bounds[at + 1] - 1) for at in sentences]


def test_a_sentence_too_long_for_the_transformer_is_passed_over():
    page = page_of(f"The bomb exploded.\n\n{' '.join(['x' * 60] * 12)}.\n\nPolice came.")
    read = windows(page, page.every_sentence, CandidateSpans.of(page, page.every_sentence), SPLITTER)
    assert [window.sentences.tolist() for window in read] == [[0, 2]]
