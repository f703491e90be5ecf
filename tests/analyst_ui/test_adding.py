import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from chainapp.jobs.running import run_due
from chainapp.models import Document, User
from tests.chainapp.intake.files import word
from tests.servers import reply

TEXT = "A bomb killed 3 people in Quetta."


def add(client, **data):
    return client.post(reverse("add_documents"), data)


def upload(client, files):
    return add(client, uploads=[SimpleUploadedFile(name, content.encode()) for name, content in files.items()])


def test_each_uploaded_file_gets_its_own_result(analyst):
    files = {"a.txt": TEXT, "copy.txt": TEXT, "empty.txt": "", "rows.csv": "id,text\n1,Riot\n2,\n3,Fire", "b.png": "x"}
    page = upload(analyst, files).text
    for result in ("Being read", "Already here", "It is empty.", "2 added", "row 3: It has no text.", "not read .png"):
        assert result in page
    assert Document.objects.count() == 3


def test_pasted_text_is_stored_with_its_date(analyst):
    add(analyst, text=f"<b>Alert</b>\r\n{TEXT}", published="2024-03-05")
    assert list(Document.objects.values_list("text", "published")) == [(f"<b>Alert</b>\n{TEXT}", "2024-03-05")]
    assert "<b>" not in analyst.get(reverse("sources")).text


def test_a_mistake_keeps_what_was_typed(analyst):
    response = add(analyst, text=TEXT, published="soon")
    assert (response.status_code, TEXT in response.text, Document.objects.count()) == (422, True, 0)


def test_an_address_is_fetched_only_if_it_is_allowed(analyst, server, monkeypatch):
    server.answers = [reply(f"<p>{TEXT}", Content_Type="text/html")]
    assert "private" in add(analyst, url=server.url).text
    monkeypatch.setenv("CHAINAPP_PRIVATE_HOSTS", "127.0.0.1")
    add(analyst, url=server.url)
    run_due("process")
    assert Document.objects.get().text == TEXT


def test_the_result_follows_the_document(analyst):
    upload(analyst, {"a.pdf": "%PDF-1.4 scrambled\nstartxref\n0\n%%EOF"})
    run_due("process", "process_slow")
    assert "damaged" in analyst.get(reverse("document_state", args=[Document.objects.get().pk])).text


@pytest.mark.parametrize(
    ("name", "content", "saved_as", "original"),
    [
        ("a.html", "<script>1</script>", "a.html", b"<script>1</script>"),
        ("a.csv", "text\nRiot", "a.csv-2.txt", b"Riot"),
    ],
)
def test_the_original_is_a_download(analyst, viewer, name, content, saved_as, original):
    upload(analyst, {name: content})
    response = viewer.get(reverse("original", args=[Document.objects.get().pk]))
    assert (response.content, response["Content-Type"]) == (original, "application/octet-stream")
    assert response["Content-Disposition"] == f'attachment; filename="{saved_as}"'


def test_an_analyst_who_needs_the_original_leaves_a_trace(analyst):
    add(analyst, text=TEXT)
    run_due("process")
    document = Document.objects.get()
    analyst.get(reverse("original", args=[document.pk]))
    assert document.traces.get().action == "open_source"


def test_a_viewer_cannot_add(viewer):
    assert add(viewer, text=TEXT).status_code == 403


@pytest.mark.browser
def test_an_upload_shows_its_result_without_a_reload(page, sign_in, live_server):
    sign_in(page, User.objects.create_user("analyst"))
    page.goto(live_server.url + reverse("add_documents"))
    page.get_by_label("Files").set_input_files({"name": "a.docx", "mimeType": "x/y", "buffer": word(TEXT)})
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("Being read")).to_be_visible()
    run_due("process")
    expect(page.get_by_role("link", name="1 event")).to_be_visible()
