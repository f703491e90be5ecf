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


def doc_of(text):
    return dataset.labelled([Example(text, ())], Knowledge())[0].doc


def pieces_of(doc, first, last):
    return [piece for word in doc.text.words[first : last + 1] for piece in SPLITTER.of(word)]


@given(TEXTS, st.integers(1, 2))
def test_every_stretch_of_a_batch_holds_the_pieces_of_its_sentence_or_phrase(text, step):
    doc = doc_of(f"Bomb. {text}")
    sentences = doc.every_sentence[::step]
    phrases = CandidateSpans.of(doc, sentences)
    read = list(windows(doc, sentences, phrases, SPLITTER))
    batch = Batch.of(read, 8)
    assert np.concatenate([window.phrases for window in read]).tolist() == list(range(len(phrases)))

    def held(stretches):
        return [batch.pieces.ravel()[first : last + 1].tolist() for first, last in stretches]

    assert held(batch.phrases) == [pieces_of(doc, *ends) for ends in zip(phrases.firsts, phrases.lasts, strict=True)]
    assert held(batch.sentences) == [pieces_of(doc, doc.bounds[at], doc.bounds[at + 1] - 1) for at in sentences]


def test_a_sentence_too_long_for_the_transformer_is_passed_over():
    doc = doc_of(f"The bomb exploded.\n\n{' '.join(['x' * 60] * 12)}.\n\nPolice came.")
    read = windows(doc, doc.every_sentence, CandidateSpans.of(doc, doc.every_sentence), SPLITTER)
    assert [window.sentences.tolist() for window in read] == [[0, 2]]
