import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.core.folding import fold
from chainapp.events.comparison import spelling_key
from chainapp.nlp.tokens import analyse

PROSE = (
    "Gen. A. Ruiz of the U.S. Army said at 9 p.m. that 1,200 men, some 2.5 km away, were safe. "
    '"Nobody knows why," he added. Was it over? It was not.'
)


def sentences(raw):
    text = analyse(raw)
    return [" ".join(text.span(sentence.start, sentence.stop).text.split()) for sentence in text.sentences]


@given(st.text())
def test_folding_keeps_offsets_and_sentences_cover_every_token(raw):
    text = analyse(raw)
    assert len(fold(raw)) == len(raw)
    assert [fold(raw[start:end]) for start, end in zip(text.starts, text.ends, strict=True)] == text.words
    assert [index for sentence in text.sentences for index in sentence] == list(range(len(text.words)))


@given(st.integers(40, 100), st.sampled_from([str, str.upper]), st.sampled_from(["\n", "\r\n"]))
def test_case_and_wrapping_do_not_move_sentences(width, case, newline):
    found = sentences(case(textwrap.fill(PROSE, width).replace("\n", newline)))
    assert [sentence.split()[0] for sentence in found] == [case(word) for word in ("Gen.", '"Nobody', "Was", "It")]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n\r\n", "  "])
def test_a_heading_is_a_sentence_of_its_own(gap):
    assert sentences(f"Market bomb kills three{gap}A bomb exploded on Monday.") == [
        "Market bomb kills three",
        "A bomb exploded on Monday.",
    ]


def test_spellings_of_a_name_share_a_key():
    assert spelling_key("N’Djaména") == spelling_key("N DJAMENA") == "n djamena"


def test_capitals_that_only_start_sentences_say_nothing_about_names():
    assert analyse(PROSE * 2).cased
    assert not analyse("Rebels shelled goma on monday. " * 10).cased
