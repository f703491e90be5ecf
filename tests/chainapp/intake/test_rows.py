import csv
import io
import json
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.intake.rows import Unreadable
from chainapp.intake.typography import whole_words
from tests.chainapp.intake.files import read, refusal, workbook, zipped

TEXT = "Una bomba estalló en Tibú; hubo 3 muertos, según “la policía”."
ROWS = [["id", "text", "published"], ["a", TEXT, "2024-03-04"]]


def as_csv(rows, separator=","):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    return file.getvalue()


def fields(readings):
    return [(each.id, each.content, each.published) for each in readings]


@given(st.text(st.characters(exclude_categories=[])).map(lambda text: f"{text}."))
def test_labelled_text_keeps_its_offsets(text):
    line = json.dumps({"text": text, "events": []})
    [submission] = read("a.jsonl", line)
    sent = json.loads(line)["text"]
    assert all(kept in (given, "\ufffd") for kept, given in zip(submission.content, sent, strict=True))
    assert b"\0" not in submission.content.encode()


def test_a_bad_line_is_named_and_the_rest_go_on():
    lines = ['{"text": "one\u2028line"}', "", "{oops", "[" * 100_000, '{"text": " "}', '{"id": 0, "Text": "last"}']
    first, *bad, last = read("a.jsonl", "\r\n".join(lines))
    assert fields([first, last]) == [("a.jsonl:1", "one\u2028line", ""), ("0", "last", "")]
    assert [problem.name for problem in bad] == ["a.jsonl, line 3", "a.jsonl, line 4", "a.jsonl, line 5"]


def test_one_line_in_another_encoding_does_not_garble_the_rest():
    line = json.dumps({"text": TEXT}, ensure_ascii=False) + "\n"
    data = b"".join(line.encode(encoding) for encoding in ("utf-8", "cp1252", "utf-8-sig"))
    assert [each.content for each in read("a.jsonl", data) + read("a.jsonl", line.encode("utf-16"))] == [TEXT] * 4


def test_a_json_list_is_read_too():
    assert fields(read("a.json", json.dumps([{"id": "a", "text": TEXT}], indent=2))) == [("a", TEXT, "")]


def test_labels_are_read_only_when_asked_for():
    line = json.dumps({"text": TEXT, "events": [{"type": "bombing", "killed": "several"}]})
    assert read("a.jsonl", line)[0].events is None
    assert "killed" in read("a.jsonl", line, labelled=True)[0].cause


def test_labels_as_people_and_data_frames_write_them():
    line = '{"text": "x", "events": [{"type": "Bombing ", "killed": 3.0, "wounded": NaN}]}'
    [event] = read("a.jsonl", line, labelled=True)[0].events
    assert (event.type, event.killed, event.wounded) == ("bombing", 3, None)


def test_a_date_that_ends_before_it_starts_teaches_nothing():
    slip = {"start": "2025-03-04", "end": "2024-03-04"}
    line = json.dumps({"text": "x", "events": [{"type": "riot", "date": slip, "also": {"date": [slip]}}]})
    [event] = read("a.jsonl", line, labelled=True)[0].events
    assert (event.date, event.also.date, "date" in event.unlabelled) == (None, (), True)


def test_no_events_differs_from_no_labels():
    rows = [{"events": []}, {}, {"events": [{"type": "fire"}], "reviewed": False}]
    lines = "\n".join(json.dumps({"text": TEXT} | row) for row in rows)
    empty, unlabelled, guessed = read("a.jsonl", lines, labelled=True)
    assert (empty.events, empty.reviewed, unlabelled.events, guessed.reviewed) == ((), True, None, False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_reads_the_same_however_it_was_saved(separator, encoding):
    untidy = [["Summary"], [], [" ID", "Text ", "Published At"], ["", "", ""], ["a", TEXT, "4 March 2024"]]
    assert fields(read("A.CSV", as_csv(untidy, separator).encode(encoding))) == [("a", TEXT, "2024-03-04")]


@given(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=32) | st.sampled_from('\n",;|')), min_size=1))
def test_any_text_survives_a_csv_file(texts):
    texts = [f"A{text}" for text in texts]
    typed = list(map(whole_words, texts))
    assert [each.content for each in read("a.csv", as_csv([["id", "text"], *enumerate(texts)]))] == typed


def test_other_rows_tell_whether_the_day_comes_first():
    rows = [["text", "date"], ["x", "03/04/2024"]]
    assert "day or the month" in refusal("a.csv", as_csv(rows))
    assert read("a.csv", as_csv([*rows, ["y", "25/04/2024"]]))[0].published == "2024-04-03"
    assert read("a.csv", as_csv([*rows, ["y", "04/25/2024"]]))[0].published == "2024-03-04"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text\n1,Gunmen killed 3, police said\n", "more cells than the header"),
        ('id,text\n1,"Gunmen killed 3\n2,Next\n', "quotation marks"),
        ("who,what\n1,2\n", "No column is headed text"),
        ("id,text\n", "no documents"),
        ("text,Text\na,b\n", "Two of its columns"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(content, cause):
    assert cause in refusal("a.csv", content)


def test_every_table_in_a_workbook_is_read():
    april = [["Reports"], [], ["id", "text", "date"], [7, "Riot_x000D_\nin Goma", datetime(2024, 4, 1)]]
    data = workbook(about=[["Notes"], ["Made up"]], march=ROWS, april=april)
    assert fields(read("a.xlsx", data)) == [("a", TEXT, "2024-03-04"), ("7", "Riot\r\nin Goma", "2024-04-01")]


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    assert "limit of 50 MB" in refusal("a.xlsx", zipped({"xl/sharedStrings.xml": bytes(51_000_000)}))


def test_entities_in_a_workbook_are_not_resolved():
    archive = zipfile.ZipFile(io.BytesIO(workbook(sheet=[["text"], ["SWAP"]])))
    parts = {name: archive.read(name) for name in archive.namelist()}
    for name, xml in parts.items():
        if b"SWAP" in xml:
            parts[name] = b'<!DOCTYPE x [<!ENTITY e "inside">]>' + xml.replace(b"SWAP", b"&e;")
    assert all(isinstance(reading, Unreadable) for reading in read("a.xlsx", zipped(parts)))


def test_other_lines_tell_whether_the_day_comes_first():
    lines = ['{"text": "x", "date": "03/04/2024"}', "{oops", '{"text": "y", "date": "25/04/2024"}']
    assert read("a.jsonl", "\n".join(lines))[0].published == "2024-04-03"


@pytest.mark.parametrize("labelled", [False, True])
def test_labelled_text_is_kept_as_its_spans_index_it(labelled):
    text = "A ﬁre ex-\nploded in Tibu\u0301"
    assert read("a.jsonl", json.dumps({"text": text, "events": []}), labelled)[0].content == text


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>A bomb killed <b>3</b>&nbsp;in Tib&uacute;.</p><p>Calm.", "A bomb killed 3 in Tibú.\n\nCalm."),
        ("Tib&#250; &amp; Nari&amp;ntilde;o", "Tibú & Nariño"),
        ("<5 hurt, R&D hit; <unknown> &copy=1", "<5 hurt, R&D hit; <unknown> &copy=1"),
    ],
)
def test_a_cell_is_read_without_its_tags_and_entities(cell, text):
    assert read("a.csv", as_csv([["text"], [cell]]))[0].content == text
