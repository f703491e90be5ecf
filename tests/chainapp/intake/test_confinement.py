import io
import re
import zipfile
import zlib

import pytest

from chainapp.errors import UserError
from chainapp.intake import confinement, limits, media
from tests.chainapp.intake.files import article, pdf, read, refusal, word, workbook, zipped


def pdf_that_unpacks_to(megabytes):
    """Deflated blocks can be repeated, so the bomb is made without ever holding it."""
    packer = zlib.compressobj()
    first, later = (packer.compress(b" " * limits.MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    stream = first + later * megabytes
    before, after = pdf("Words").split(b"4 0 obj")
    head = b"4 0 obj <</Filter/FlateDecode/Length %d>> stream\n" % len(stream)
    return before + head + stream + after[after.index(b"\nendstream") :]


def test_a_pdf_that_unpacks_past_the_cap_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "reading_memory", lambda size: 300 * limits.MEGABYTE)
    with pytest.raises(UserError, match="limit of 300 MB"):
        article("bomb.pdf", pdf_that_unpacks_to(900))


def test_a_reader_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "reading_seconds", lambda size: 1)
    with pytest.raises(UserError, match="limit of 1 seconds"):
        list(confinement.read_safely(media.PDF, re.findall, b"(a+)+b", b"a" * 100))


def test_a_large_file_of_rows_reads_as_a_small_one_does(monkeypatch):
    rows = '{"text": "One.", "events": [{"type": "riot"}]}\nnot JSON\n{"text": "Two."}'
    small = read("rows.jsonl", rows, labelled=True)
    monkeypatch.setattr(confinement, "_SMALL_BYTES", 0)
    assert read("rows.jsonl", rows, labelled=True) == small
    assert "no documents" in refusal("rows.jsonl", "\n")


def test_a_tag_with_too_many_attributes_is_refused():
    attributes = " ".join(f'a{number}=">"' for number in range(100_000))
    with pytest.raises(UserError, match="1,000 attributes"):
        article("page.html", f"<p {attributes}>Words")


@pytest.mark.parametrize(("name", "whole"), [("a.pdf", pdf("Words")), ("a.docx", word("Words"))], ids=["pdf", "docx"])
def test_a_file_that_was_cut_short_is_named_before_it_is_stored(name, whole):
    assert "damaged" in refusal(name, whole[:60])


def test_a_line_of_too_many_cells_is_refused_before_it_is_split():
    assert "10,000,000 characters in one line" in refusal("rows.csv", "text\n" + "," * 10_000_001)


def with_inserted(package, part, before, filler):
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {part: parts[part].replace(before, filler + before)})


@pytest.mark.parametrize(
    ("name", "part", "before", "tag"),
    [
        ("a.xlsx", "xl/worksheets/sheet1.xml", b"</sheetData>", b"<row/>"),
        ("a.xlsx", "xl/styles.xml", b"</cellXfs>", b"<xf/>"),
        ("a.docx", "word/document.xml", b"</w:body>", b"<w:p/>"),
    ],
)
def test_a_small_office_file_of_a_million_tags_is_refused_before_it_is_parsed(name, part, before, tag):
    package = word("Words") if name == "a.docx" else workbook(Sheet=[["text"], ["Words"]])
    assert "4 tags for each of its bytes" in refusal(name, with_inserted(package, part, before, tag * 1_000_000))


@pytest.mark.parametrize(
    ("name", "head", "piece", "times", "limit"),
    [
        ("a.csv", "text", "\n", 5_000_001, "5,000,000 lines"),
        ("a.jsonl", "", "\r", 5_000_001, "5,000,000 lines"),
        ("a.rss", "<rss>", "<item/>", 200_000, "200,000 tags"),
        ("a.eml", "From: a@example.org\n", "X: y\n", 1_000_000, "1,000,000 lines"),
    ],
)
def test_what_can_be_counted_is_counted_before_it_is_parsed(monkeypatch, name, head, piece, times, limit):
    monkeypatch.setattr(confinement, "_is_risky", lambda kind, data: False)
    with pytest.raises(UserError, match=limit):
        article(name, head + piece * times)
