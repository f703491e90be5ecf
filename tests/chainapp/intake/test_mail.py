import textwrap
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.intake.quoting import unflowed
from tests.chainapp.intake.files import CASES, article, article_of, events, pdf, read, scan, word

TEXT = "A bomb killed 3 people in Quetta yesterday."
QUETTA, GAO = ("Quetta", "2024-03-04", 3), ("Gao", "2024-03-17", 7)
NOTE = "Gunmen killed seven traders in Gao yesterday."


def mail(body=TEXT, subject="Alerte", day=18, **options):
    message = EmailMessage()
    message["Subject"], message["Date"] = subject, f"{day} Mar 2024 23:30:00 -0500"
    message.set_content(body, **options)
    return message


def test_attachments_are_read_or_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    message = mail("See below.", "Alerte à Gao")
    message.add_alternative("<p>See the <b>report</b> below.</p>", subtype="html")
    message.add_attachment(b"PK", "application", "zip", filename="photos.zip")
    message.add_attachment(scan(pdf(NOTE)), "application", "pdf", filename="scan.pdf")
    message.add_attachment(word(TEXT), "application", "octet-stream", filename="report.docx")
    message.add_attachment(b"logo", "image", "png", filename="logo.png")
    text, title, published, unread = article("a.eml", bytes(message))
    assert text == f"Alerte à Gao\n\nSee the report below.\n\nCover note\n\n{TEXT}"
    assert (title, published) == ("Alerte à Gao", "2024-03-18T23:30:00-05:00")
    assert unread.startswith("The attachment photos.zip was not read.")
    assert "In the attachment scan.pdf: Page 2 was not read." in unread


@pytest.mark.parametrize("name", [b'filename="=?utf-8?b?cmVsZXbDqS50eHQ=?="', b"filename*=utf-8''relev%C3%A9.txt"])
def test_an_attachment_with_an_encoded_name_is_read(name):
    message = mail("See below.")
    message.add_attachment(TEXT.encode(), "application", "octet-stream", filename="a")
    assert TEXT in article("a.eml", bytes(message).replace(b'filename="a"', name)).text


@pytest.mark.parametrize(
    "quoted",
    [
        "____\nFrom: Ilse <i@example.org>\nSent: Tuesday, March 5, 2024 8:12 AM\nTo: Desk\nSubject: RE: note\n\n{}",
        "----- Forwarded message -----\nFrom: Ilse\nDate: Tue, Mar 5, 2024 at 8:12\u202fAM\nSubject: note\n\n{}",
        "Begin forwarded message:\n\n> From: Ilse\n> Subject: note\n> Date: 5 March 2024 at 08:12:00 GMT+5\n>\n> {}",
        "De : Ilse\nEnvoyé : mardi 5 mars 2024 08:12\nÀ : Desk\nObjet : note\n\n{}",
        "De: Ilse\nEnviado el: martes, 5 de marzo de 2024 8:12\nPara: Desk\n\n{}",
        "On Tue, 5 Mar 2024 at 08:12, Ilse Varrow <i@example.org>\nwrote:\n\n> {}",
        "Le mar. 5 mars 2024 à 08:12, Ilse <i@example.org> a écrit :\n> {}",
    ],
    ids=lambda quoted: quoted[:14],
)
def test_each_message_counts_from_its_own_day(quoted):
    assert events("a.eml", bytes(mail(f"{NOTE}\n\n{quoted.format(TEXT)}", "FW: note"))) == [GAO, QUETTA]


def test_a_reply_below_the_quotation_counts_from_the_replys_day():
    body = f"On 5 March 2024 08:12, Ilse wrote:\n> {TEXT}\n\n{NOTE}"
    assert events("a.eml", bytes(mail(body, "Re: note"))) == [QUETTA, GAO]


def test_a_forwarded_message_whose_date_is_unclear_does_not_take_the_forwarders():
    body = f"From: Ilse\nSent: 03/05/2024 08:12\n\n{TEXT}"
    assert events("a.eml", bytes(mail(body, "FW: note"))) == [("Quetta", None, 3)]


@pytest.mark.parametrize(
    "body",
    [
        "Date: 4 March 2024\nFrom: Gao\nTo: Mopti",
        "On Monday at 10:30, after a bomb killed 3, the mayor wrote:\nStay in.",
    ],
)
def test_a_report_that_looks_like_a_quoted_header_is_kept(body):
    assert article("a.eml", bytes(mail(body))).text == f"Alerte\n\n{body}"


@pytest.mark.parametrize("as_file", [False, True])
def test_an_attached_message_gives_its_own_date(as_file):
    message, original = mail("For the log."), mail(day=5)
    if as_file:
        message.add_attachment(bytes(original), "application", "octet-stream", filename="note.eml")
    else:
        message.add_attachment(original)
    assert events("a.eml", bytes(message)) == [QUETTA]
    assert article("a.eml", bytes(message)).published == "2024-03-05T23:30:00-05:00"


@pytest.mark.parametrize("subject", ["Re: update", "RE: Fwd: [EXTERNAL] update", "TR : update"])
def test_the_prefixes_of_a_subject_are_dropped(subject):
    assert article("a.eml", bytes(mail(subject=subject)))[:2] == (f"update\n\n{TEXT}", "update")


@given(st.integers(12, 60), st.sampled_from(["> ", ">> ", "> > "]))
def test_quoted_lines_are_one_sentence_at_any_width(width, mark):
    sentence = "Gunmen killed 17 traders in Port Harcourt on 4 March 2024."
    quoted = textwrap.indent(textwrap.fill(sentence, width), mark)
    assert sentence in article("a.eml", bytes(mail(f"Please log this.\n\n{quoted}"))).text


def test_flowed_text_is_joined():
    assert unflowed("in Port \nHarcourt.\n> It ex \n> ploded \nno", False) == "in Port Harcourt.\n> It ex ploded \nno"
    message = mail("It ex \nploded in  \nQuetta.", params={"format": "flowed", "delsp": "yes"})
    assert article("a.eml", bytes(message)).text.endswith("It exploded in Quetta.")


def test_an_outlook_file_with_an_embedded_message_and_an_attachment():
    found = events("saved", (CASES / "forward.msg").read_bytes())
    assert found == [("Tibú", "2024-03-04", 3), ("Gao", "2024-03-11", 7)]


def test_a_mailbox_gives_a_document_for_each_message():
    separator = b"From ilse@example.org Tue Mar  5 08:12:00 2024\n"
    messages = [mail(f"{TEXT}\n\nFrom here on, calm.\n>From Gao, nothing."), mail(NOTE)]
    first, second = read("Inbox", b"\n".join(separator + bytes(message) for message in messages))
    assert (first.id, second.id, article_of(second).text) == ("Inbox:1", "Inbox:2", f"Alerte\n\n{NOTE}")
    assert article_of(first).text.endswith("From here on, calm.\nFrom Gao, nothing.")
