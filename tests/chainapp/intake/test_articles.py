import json
import re
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake.articles import article_of
from chainapp.intake.typography import whole_words
from tests.chainapp.intake.files import CASES, article, pdf, read, refusal, word_xml, workbook

TEXT = "A bomb killed 3 people in Quetta."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_text_file_keeps_its_offsets(encoding):
    assert article("a.txt", "  Tibú\0\r\n\r\n“x”".encode(encoding)).text == "  Tibú\ufffd\r\n\r\n“x”"


def forwarded(times):
    return b"Subject: Fwd\nContent-Type: message/rfc822\n\n" * times + b"Subject: Alert\n\n" + TEXT.encode()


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
    "a.msg": (CASES / "forward.msg").read_bytes(),
    "a.mbox": b"From a@b Tue Mar  5 08:12:00 2024\nSubject: Re: x\n\nOn 5 March 2024 08:00, a wrote:\n> Riot\n",
    "a.json": b'{"version": "https://jsonfeed.org/version/1", "items": [{"url": "/a", "content_html": "<p>Riot"}]}',
    "live.html": b"<h1>Live</h1>" + b'<div><time datetime="2024-03-05T10:00"></time>A riot broke out here</div>' * 2,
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


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "“Three died” in Épinal – police."),
        ("cp1252", "El ejército bombardeó Tibú."),
        ("cp1251", "В понедельник в Белгороде взорвалась бомба."),
        ("gbk", "周一，喀布尔发生爆炸，造成三人死亡。"),
        ("shift_jis", "月曜日、カブールで爆弾が爆発し、三人が死亡した。"),
        ("mac_roman", "Informe\rUna bomba explotó en Tibú el 4 de marzo.\r"),
        ("utf-8", "calm " * 50_000 + "Tibú"),
    ],
    ids=lambda value: value[:9],
)
def test_an_undeclared_encoding_is_detected(encoding, text):
    assert article("a.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize(
    ("typeset", "typed"),
    [
        ("A ﬁre and a ﬂood", "A fire and a flood"),
        ("bom\xadba ex\xad\nplotó en Tibu\u0301", "bomba explotó en Tibú"),
        ("A bomb ex-\r\nploded in Quet-\nta", "A bomb exploded in Quetta"),
        ("A BOMB EX-\nPLODED", "A BOMB EXPLODED"),
        ("twenty-\nthree, vingt-\ndeux, four-\nteen", "twenty-three, vingt-deux, fourteen"),
        ("an Iran-\nbacked group in Port-\nau-Prince", "an Iran-backed group in Port-au-Prince"),
        ("Bag-\ndad, or Bagdad", "Bagdad, or Bagdad"),
        ("al-\nShabaab killed 3 -\nor 4", "al-\nShabaab killed 3 -\nor 4"),
    ],
)
def test_typesetting_does_not_break_words(typeset, typed):
    assert article("a.txt", typeset).text == typed
    assert read("a.jsonl", json.dumps({"text": typeset}))[0].content == typed


@given(st.lists(st.sampled_from(["fire", "ﬁ", "ex", "ploded", "Gao", "-", "\n", " ", "\xad", "3"])).map("".join))
def test_mending_words_loses_no_letter(text):
    assert re.findall(r"\w", whole_words(text)) == re.findall(r"\w", text.replace("ﬁ", "fi"))
