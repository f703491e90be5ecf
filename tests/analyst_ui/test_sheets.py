import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from playwright.sync_api import expect

from chainapp.jobs.running import run_due
from chainapp.models import EventRecord
from chainapp.registry import actors
from tests.accessibility import serious_issues
from tests.chainapp.sheets.coding import LOG, record


def upload(client, content, name="log.csv", url="/sheets/"):
    return client.post(url, {"file": SimpleUploadedFile(name, content.encode())}, follow=True)


def test_a_saved_mapping_is_used_by_teach(admin, tmp_path):
    content = "Nr,Was,Wo,<xmp>\n7,riot,Lyon,<xmp>\n"
    page = upload(admin, content)
    assert "No column holds the type" in page.text
    posted = {"column0": "id", "column1": "type", "column2": "place", "column3": "new:choice"}
    assert "<xmp" not in admin.post(page.wsgi_request.path, posted).text
    admin.post(page.wsgi_request.path, posted | {"action": "save"})
    assert not EventRecord.objects.exists()
    (path := tmp_path / "more.csv").write_text(content + "8,fire,Lille,b\n")
    call_command("teach", path)
    assert (record("8").type, record("8").country, record("8").value.fields) == ("fire", "FR", {"<xmp>": "b"})


@pytest.mark.parametrize("posted", [{}, {"column0": "a\0b"}, dict.fromkeys([f"column{n}" for n in range(9)], "type")])
def test_a_wrong_mapping_is_refused(admin, posted):
    url = upload(admin, LOG).wsgi_request.path
    assert admin.post(url, posted | {"action": "import"}).status_code == 422


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "id,type\n", "no rows"),
        ("a.xlsx", "id", "XLSX"),
        ("a.txt", "id", "not a spread"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(admin, name, content, cause):
    assert cause in upload(admin, content, name).context["error"]


def test_an_analyst_imports_actors(analyst):
    assert "Actors added: 1" in upload(analyst, "actor,alias\nRiver Front,RF\n", url="/actors/import").text
    assert actors.named("RF").name == "River Front"


@pytest.mark.browser
def test_an_admin_maps_and_imports_a_file(transactional_db, admin, page, sign_in, live_server, tmp_path):
    (path := tmp_path / "log.csv").write_text(LOG + "A3,2024-03-05,Riot,Lyon,France,many,,,\n")
    sign_in(page, admin.user)
    page.goto(f"{live_server.url}/sheets/")
    page.set_input_files("#file", path)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_contain_text("1 would fail")
    page.get_by_label("Checked by").select_option("ignore")
    expect(page.locator("#preview")).not_to_contain_text("Desk 2")
    assert serious_issues(page) == []
    page.get_by_role("button", name="Import 3 rows").click()
    expect(page.locator("#progress")).to_contain_text("Waiting for a worker")
    run_due("import_sheet", "learn_sheets")
    expect(page.locator("#progress")).to_contain_text("The import has finished.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download them").click()
    assert "A3,2024-03-05,Riot" in download.value.path().read_text()
    assert record("A1").value.fields == {}
