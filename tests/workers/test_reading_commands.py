import json

import pytest
from django.core.management import call_command

from chainapp.errors import UserError
from chainapp.models import Document
from tests.desk import Desk

pytestmark = pytest.mark.django_db(transaction=True)
TEXT = "A bomb killed 3 people in Quetta."


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "march").mkdir()
    (tmp_path / "march" / "b.html").write_text("<p>Markets were calm.")
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "a", "text": TEXT, "events": "malformed"}))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    return tmp_path


@pytest.mark.parametrize("chain", ["learned", "expert"])
def test_extract_prints_a_line_for_each_document_and_stores_nothing(folder, capsys, chain):
    call_command("extract", folder, chain=chain)
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert first.keys() == {"id", "text", "language", "events", "chain", "cpu_ms"}
    assert (first["id"], first["text"], first["events"][0]["killed"]) == ("a", TEXT, 3)
    assert (second["id"], second["events"], Document.objects.count()) == ("march/b.html", [], 0)


def test_extract_names_what_it_cannot_read_and_goes_on(folder, capsys):
    (folder / "0.pdf").write_text("%PDF-1.4 cut")
    with pytest.raises(UserError, match="2 of the files"):
        call_command("extract", folder / "missing.txt", folder, chain="expert")
    printed = capsys.readouterr()
    assert len(printed.out.splitlines()) == 2
    assert "missing.txt: No such file" in printed.err
    assert "0.pdf: It is damaged" in printed.err


def test_output_is_utf_8_whatever_the_locale(tmp_path):
    printed = Desk.on_test_database(PYTHONIOENCODING="ascii").run("backup", tmp_path / "Nariño.gz")
    assert "Nariño" in printed.stdout, printed.stderr


def test_extract_names_a_document_that_crashes_a_rule_and_goes_on(folder, capsys, monkeypatch):
    monkeypatch.setattr("chainapp.extraction.rules.extraction.event_of", lambda *_: [][0])
    with pytest.raises(UserError, match="1 of the files"):
        call_command("extract", folder, chain="expert")
    printed = capsys.readouterr()
    assert json.loads(printed.out)["id"] == "march/b.html"
    assert "a: Its chain crashed: IndexError" in printed.err


def test_ingest_queues_each_document_once(folder, capsys):
    call_command("ingest", folder, folder / "a.jsonl")
    assert capsys.readouterr().out == "Queued 2 new; 1 already on the desk.\n"
    assert set(Document.objects.values_list("status", "source")) == {("queued", folder.name)}


def test_a_file_past_the_limit_is_refused_unread(tmp_path, capsys):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(UserError):
        call_command("ingest", tmp_path)
    assert "huge.pdf: It is larger than the limit of 50 MB." in capsys.readouterr().err
