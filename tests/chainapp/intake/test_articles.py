import shutil
from contextlib import suppress
from email.message import EmailMessage
from unittest.mock import patch

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake.articles import article_of
from tests.chainapp.intake.files import CASES, article, pdf, read, refusal, saved, scan, word, workbook, zipped

TEXT = "A bomb killed 3 people in Quetta."


def mail(body=TEXT, subject="Alerte à Gao"):
    message = EmailMessage()
    message["Subject"], message["Date"] = subject, "Mon, 04 Mar 2024 23:30:00 -0500"
    message.set_content(body)
    return message


def word_xml(body, prologue=""):
    return zipped({"word/document.xml": f'{prologue}<document xmlns="urn:word">{body}</document>'})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_keeps_its_offsets(encoding):
    assert article("a.txt", "  Tibú\0\r\n\r\n“x”".encode(encoding)).text == "  Tibú\ufffd\r\n\r\n“x”"


def test_a_pdf_whatever_its_name():
    found = article("report.txt", pdf("5 March 2024", TEXT))
    assert (found.text, found.published) == (f"5 March 2024\n{TEXT}", "2024-03-05")


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_scanned_page_is_recognised():
    assert article("a.pdf", scan(TEXT)).text == f"Cover note\n\n{TEXT}"


def test_a_scan_without_tesseract_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match=r"Page 2 is a scan\. Install Tesseract"):
        article("a.pdf", scan(TEXT))


def test_a_pdf_of_too_many_pages_is_refused():
    document = pypdfium2.PdfDocument.new()
    for _ in range(1001):
        document.new_page(10, 10)
    with pytest.raises(UserError, match="1,000 pages"):
        article("a.pdf", saved(document))


def test_a_word_document():
    assert article("a.docx", word("Report", "", TEXT)).text == f"Report\n\n{TEXT}"


def test_tracked_changes_are_accepted_and_tables_read():
    changed = "<p><t>Killed: </t><del><delText>3</delText></del><ins><t>7</t></ins></p>"
    assert article("a.docx", word_xml(f"{changed}<tbl><tc><p><t>Gao</t></p></tc></tbl>")).text == "Killed: 7\n\nGao"


def test_an_email_with_attachments():
    message = mail("See below.")
    message.add_alternative("<p>See the <b>report</b> below.</p>", subtype="html")
    message.add_attachment(word(TEXT), "application", "octet-stream", filename="report.docx")
    message.add_attachment(b"logo", "image", "png", filename="logo.png")
    message.add_attachment(b"PK", "application", "zip", filename="photos.zip")
    text = f"Alerte à Gao\n\nSee the report below.\n\n{TEXT}\n\n[Attachment not read: photos.zip]"
    assert article("a.eml", bytes(message)) == (text, "Alerte à Gao", "2024-03-04T23:30:00-05:00")


def forwarded(times):
    return b"Subject: Fwd\nContent-Type: message/rfc822\n\n" * times + bytes(mail())


def test_a_forwarded_email_is_read():
    assert TEXT in article("a.eml", forwarded(2)).text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b" \n", "no text"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.txt", b"a " * 1_000_001, "2,000,000 characters"),
        ("a.pdf", b"%PDF-1.7 cut sho", "damaged"),
        ("a.pdf", pdf(), "no text"),
        ("a.docx", b"not a zip", "damaged"),
        ("a.docx", word_xml("<t>&e;</t>", '<!DOCTYPE d [<!ENTITY e "inside">]>'), "damaged"),
        ("a.docx", word_xml("<p>" * 300 + "</p>" * 300), "nesting"),
        ("a.eml", TEXT, "not an e-mail"),
        ("a.eml", "Subject: " + "long " * 3000, "in one header"),
        ("a.eml", "To: a\nContent-Type: text/plain; name*=u\0''a\n\nx", "damaged"),
        ("a.eml", forwarded(6), "inside one another"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unreadable_document_names_its_cause(name, data, cause):
    with pytest.raises(UserError, match=cause):
        article(name, data)


def test_an_unsupported_file_is_refused_at_once():
    assert "does not read .png" in refusal("a.png", b"\x89PNG")
    assert "old Office file" in refusal("a.docx", b"\xd0\xcf\x11\xe0")
    assert refusal("a.txt", b"") == "It is empty."


SAMPLES = {
    "a.html": (CASES / "dated.html").read_bytes(),
    "a.xml": (CASES / "feed-shared-guid.xml").read_bytes(),
    "a.pdf": pdf(TEXT),
    "a.docx": word_xml(f"<p><t>{TEXT}</t></p>"),
    "a.xlsx": workbook(sheet=[["text"], [TEXT]]),
    "a.eml": forwarded(1),
    "a.csv": b'id,text,date\n1,"Riot, Goma",4/13/2024\n',
    "gtd.csv": b"iyear,imonth,iday,city,latitude,longitude,nkill,summary\n2020,2,1,Gao,1.5,2,3,Riot in Gao\n",
    "a.jsonl": b'{"id": 1, "text": "Riot", "published": "2024-03-04", "events": [{"type": "riot", "killed": 1}]}',
}
SPLICES = st.binary(max_size=4) | st.sampled_from([b"&#xD800;", b"\\ud800", b"&#0;", b"9" * 30, b'"', b"<", b"\n"])


@pytest.mark.parametrize("name", SAMPLES)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), SPLICES), min_size=1, max_size=4))
def test_a_damaged_file_gives_storable_text_or_a_cause(name, damage):
    data = SAMPLES[name]
    for where, cut, splice in damage:
        at = int(where * len(data))
        data = data[:at] + splice + data[at + cut :]
    with patch("chainapp.intake.confinement._is_risky", return_value=False):  # a process would hide a reader's bug
        for reading in read(name, data, labelled=True):
            with suppress(UserError):
                words = (*article_of(reading), reading.id, reading.title) if isinstance(reading, Submission) else ()
                assert b"\0" not in "".join(words or str(reading)).encode()


@pytest.mark.parametrize("text", ["A bomb killed three people in Ubiratã.", "“Three died” in Épinal – police."])
def test_text_that_declares_no_charset_and_is_not_utf_8_is_windows_1252(text):
    assert article("a.txt", text.encode("cp1252")).text == text


def test_a_stray_byte_costs_western_text_one_character():
    assert article("a.txt", b"A bomb went off in Tib\xfa\x81 today.").text == "A bomb went off in Tibú\x81 today."
