import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from chainapp.intake.reading import read_file
from chainapp.intake.rows import ChosenColumns
from chainapp.models import Document

TABLE = "Notes,What happened,Date,Filed\nSeen,A bomb went off.,2024-03-01,2024-03-04\n"
LINE = '{"Notes": "Seen", "What happened": "A bomb went off.", "Date": "2024-03-01", "Filed": "2024-03-04"}'
READ = [("A bomb went off.", "2024-03-04")]


def read(name, content, *columns):
    return list(read_file(name, io.BytesIO(content.encode()), len(content), columns=ChosenColumns(*columns)))


def test_report_and_its_date_are_found_unasked():
    documents = read("a.csv", "Report date,Report\n2024-03-04,A bomb went off.\n")
    assert [(one.content, one.published) for one in documents] == READ


@pytest.mark.parametrize(("name", "content"), [("a.csv", TABLE + TABLE.partition("\n")[0]), ("a.jsonl", LINE)])
def test_chosen_columns_come_before_the_usual_ones(name, content):
    assert [(one.content, one.published) for one in read(name, content, "what_happened", "FILED")] == READ


@pytest.mark.parametrize("columns", [("Story", ""), ("", "Story")])
def test_a_chosen_column_that_is_missing_is_named(columns):
    assert [one.cause for one in read("a.csv", TABLE, *columns)] == ["It has no column headed “Story”."]


def test_the_command_and_the_page_take_them(analyst, tmp_path):
    (path := tmp_path / "a.csv").write_text(TABLE)
    call_command("ingest", path, "--text-column", "What happened", "--date-column", "Filed")
    file = SimpleUploadedFile("a.csv", TABLE.encode())
    page = analyst.post("/add/", {"uploads": file, "text_column": "What happened", "date_column": "Filed"})
    assert "Already here" in page.text
    assert list(Document.objects.values_list("text", "published")) == READ
