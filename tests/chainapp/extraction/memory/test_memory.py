import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.chain.knowledge import Example, Knowledge, ReviewedSentence
from chainapp.events import Event
from chainapp.extraction.memory.novelty import NoveltyDetector
from chainapp.extraction.memory.precedents import PrecedentIndex
from chainapp.extraction.memory.sentences import reviewed_sentences
from chainapp.extraction.memory.vectors import from_bytes, to_bytes, topic_vector
from chainapp.extraction.trained import dataset
from chainapp.nlp.tokens import analyse
from tests.chainapp.feedback.corrections import KINDS

PIRACY, BLACKOUTS = KINDS["retyped"], KINDS["missed"]


@pytest.fixture(scope="module")
def detector():
    return NoveltyDetector.from_bytes(NoveltyDetector.fit([*PIRACY.first, *PIRACY.later[1:]]).to_bytes())


def test_the_detector_knows_its_subject_from_another(detector):
    assert detector.novelty(PIRACY.later[0]) < 0.5 < min(map(detector.novelty, BLACKOUTS.first))


@given(st.text())
def test_any_text_has_a_novelty_and_a_vector_that_survives_storage(detector, text):
    assert 0 <= detector.novelty(text) <= 1
    vector = topic_vector(analyse(text).words)
    stored = from_bytes(to_bytes(vector))
    assert stored.keys.tolist() == vector.keys.tolist()
    assert np.allclose(stored.values, vector.values, atol=1e-3)


def index_of(*outcomes):
    """The same sentence, settled in these ways in as many documents."""
    vector = to_bytes(topic_vector(analyse(PIRACY.first[0]).words))
    return PrecedentIndex.of(ReviewedSentence(number, "attack", one, vector) for number, one in enumerate(outcomes))


@pytest.mark.parametrize(
    ("outcomes", "own_document", "expected"),
    [
        (["piracy"], -1, "piracy"),
        (["piracy"], 0, "attack"),  # a document is no precedent for itself
        (["piracy", "attack"], -1, "attack"),  # analysts disagree
        (["", "", ""], -1, ""),
    ],
)
def test_only_a_clear_precedent_from_another_document_is_followed(outcomes, own_document, expected):
    words = tuple(analyse(PIRACY.first[0]).words)
    assert index_of(*outcomes).outcome(words, "attack", own_document) == expected


def test_an_event_that_is_folded_into_another_is_no_rejection():
    example = Example("Police arrested six men and gunmen shot dead a guard in Gao.", (Event("riot"),))
    assert {sentence.settled for sentence in reviewed_sentences(example, None, Knowledge())} == {"riot"}


def test_a_type_that_analysts_overrule_is_not_rehearsed():
    reviews = dataset.labelled([Example(text, ()) for text in PIRACY.first * 6], Knowledge())

    def rehearsed(rejections):
        sentences = [ReviewedSentence(number, "protest", "", b"") for number in range(rejections)]
        documents = dataset.rehearsal(reviews, Knowledge(reviewed_sentences=lambda: sentences))
        assert {document.doc.context.language for document in documents} == {"en"}
        return {event.type for document in documents for event in document.events}

    assert rehearsed(1) - rehearsed(5) == {"protest"}
