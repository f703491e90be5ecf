import lxml.html
from hypothesis import given
from hypothesis import strategies as st

from analyst_ui.review.reading import Highlight, marked_up, paragraphs
from chainapp.events import Span

WRAPPED = (
    "THE ARMY DENIED TODAY THAT GUERRILLAS HAD ATTACKED THE FARM ON THE\n"
    "PACIFIC SIDE, WHERE THE PRESIDENT HAS BEEN STAYING WITH HIS FAMILY\nSINCE FRIDAY.\n"
    "   A REPORT PUBLISHED BY A NEWS AGENCY SAYS THAT A COLUMN ATTACKED IT\nTWO DAYS AGO."
)


def test_wrapped_lines_flow_and_an_indent_starts_a_paragraph():
    for text in (WRAPPED, WRAPPED.replace("\n", "\r\n")):
        assert [text[start : start + 8] for start, _ in paragraphs(text)] == ["THE ARMY", "A REPORT"]


def test_the_lines_of_other_text_stay_apart():
    assert len(paragraphs("Casualty list\nThree dead\nTwelve wounded")) == 3


@given(st.text("ab <&>\r\n\t\x0c\x85😀ש.", min_size=1), st.lists(st.tuples(st.integers(0, 20), st.integers(1, 9))))
def test_a_parser_sees_each_character_at_its_own_offset(text, stretches):
    marks = [Highlight("place", Span.of(text, start, start + length)) for start, length in stretches]
    seen = {}
    for paragraph in lxml.html.fromstring(f"<div>{marked_up(text, marks)}</div>"):
        seen |= dict(enumerate(paragraph.text_content(), int(paragraph.get("data-start"))))
    assert {at: char for at, char in seen.items() if not char.isspace()} == {
        at: char for at, char in enumerate(text) if not char.isspace()
    }


def test_overlapping_evidence_belongs_to_both_fields():
    text = "the Lima embassy"
    html = marked_up(text, [Highlight("target", Span.of(text, 4, 16)), Highlight("place", Span.of(text, 4, 8))])
    marks = [(mark.get("data-field"), mark.text) for mark in lxml.html.fromstring(html).iter("mark")]
    assert marks == [("target place", "Lima"), ("target", " embassy")]
