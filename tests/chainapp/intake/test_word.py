import pytest

from tests.chainapp.intake.files import article, word, word_xml

TEXT = "A bomb killed 3 people in Quetta."


def test_a_word_document():
    assert article("a.docx", word("Report", "", TEXT)).text == f"Report\n\n{TEXT}"


def test_tracked_changes_are_accepted_and_tables_read():
    changed = "<p><t>Killed: </t><del><delText>3</delText></del><ins><t>7</t></ins></p>"
    assert article("a.docx", word_xml(f"{changed}<tbl><tc><p><t>Gao</t></p></tc></tbl>")).text == "Killed: 7\n\nGao"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p><r><rPr><vanish/></rPr><t>30</t></r><r><t>3</t></r></p>", "3"),
        ('<p><r><rPr><rStyle val="Draft"/></rPr><t>30</t></r><r><t>3</t></r></p>', "3"),
        ('<p><pPr><pStyle val="Draft"/></pPr><r><t>30</t></r><r><t>0</t></r></p><p><r><t>3</t></r></p>', "3"),
        ('<p><pPr><rPr><vanish/></rPr></pPr><r><t>3</t></r><r><rPr><vanish val="0"/></rPr><t>0</t></r></p>', "30"),
    ],
)
def test_hidden_text_is_left_out(body, text):
    styles = '<style styleId="Draft"><rPr><vanish/></rPr></style><style styleId="Normal"/>'
    assert article("a.docx", word_xml(body, styles=styles)).text == text


def test_a_page_header_gives_the_date_and_no_place():
    found = article("a.docx", word_xml(f"<p><t>{TEXT}</t></p>", header1="<p><t>Nairobi, 5 March 2024</t></p>"))
    assert (found.text, found.published) == (TEXT, "2024-03-05")


@pytest.mark.parametrize("date", [["Date:\t5 March 2024"], ["DATE:", "Tuesday, March 5, 2024"]])
def test_a_memo_gives_its_date(date):
    memo = word("Memorandum", "To: Desk", "From: Field office", "Subject: Security", *date, TEXT)
    assert article("a.docx", memo).published == "2024-03-05"
