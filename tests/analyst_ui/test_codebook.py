import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from chainapp.events import Field
from chainapp.events.codebook_file import from_toml
from chainapp.events.shipped_codebooks import shipped_codebook
from chainapp.models import EventRecord
from chainapp.registry.knowledge import current_knowledge
from chainapp.review import accounts
from chainapp.review.codebook import add_fields, adopt
from tests.accessibility import serious_issues
from tests.analyst_ui.test_api import client_with, post
from tests.archive import event
from tests.conftest import PASSWORD


def names():
    return [field.name for field in current_knowledge().codebook.fields]


@pytest.fixture
def api(analyst):
    add_fields([Field("displaced", "number"), Field("note", "text")])
    return client_with(accounts.create_token(analyst.user, "test"))


def edit(api, record, **value):
    body = {"action": "edit", "event": record.pk, "revision": record.revision, "value": {"type": "fire", **value}}
    return post(api, "feedback", body)


def test_a_codebook_is_loaded_downloaded_and_loaded_again(admin):
    admin.post(reverse("load_codebook"), {"shipped": "outbreaks"})
    file = admin.get(reverse("download_codebook")).content
    admin.post(reverse("load_codebook"), {"shipped": "default"})
    admin.post(reverse("load_codebook"), {"file": SimpleUploadedFile("codebook.toml", file)})
    assert from_toml(admin.get(reverse("download_codebook")).text) == shipped_codebook("outbreaks")


@pytest.mark.parametrize("content", [b"\xff\x00\x01", b"[[types]]\nname = 3", b"x" * 2_200_000], ids=len)
def test_a_faulty_file_changes_nothing(admin, content):
    response = admin.post(reverse("load_codebook"), {"file": SimpleUploadedFile("codebook.toml", content)})
    assert (response.status_code, current_knowledge().codebook) == (422, shipped_codebook("default"))


def test_fields_are_moved_retired_and_restored(admin):
    for action, name in (("up", "place"), ("retire", "killed"), ("retire", "wounded"), ("restore", "killed")):
        admin.post(reverse("arrange_fields"), {action: name})
    assert (names()[:3], names()[-1]) == (["place", "date", "perpetrator"], "killed")


def test_a_field_is_renamed_and_a_built_in_one_labelled(admin):
    add_fields([Field("homes", "number")])
    admin.post(reverse("codebook_field", query={"name": "homes"}), {"name": "homes lost", "kind": "number"})
    admin.post(reverse("codebook_field", query={"name": "killed"}), {"name": "ignored", "label": "Deaths"})
    codebook = current_knowledge().codebook
    assert (codebook.field("homes").name, codebook.field("killed").title) == ("homes lost", "Deaths")


@pytest.mark.parametrize(("name", "message"), [("Killed", "already a field"), ("type", "cannot be called")])
def test_a_name_that_is_taken_is_explained(admin, name, message):
    assert message in admin.post(reverse("codebook_field"), {"name": name, "kind": "text"}).text


def test_the_first_admin_chooses_the_codebook_unless_a_command_has(db, client):
    address = reverse("setup", args=[accounts._setup_secret()])
    assert "What the desk records" in client.get(address).text
    adopt(shipped_codebook("acled"))
    assert "What the desk records" not in client.get(address).text
    adopt(shipped_codebook("default"))
    client.post(address, {"username": "ana", "password1": PASSWORD, "password2": PASSWORD, "codebook": "disasters"})
    assert "magnitude" in names()


def test_the_api_stores_fields_and_keeps_those_that_are_not_sent(api):
    record = event("fire", fields={"note": "Checked"})
    assert edit(api, record, fields={"displaced": 40}).status_code == 200
    (item,) = api.get("/api/events?field.displaced=10..50").json()["items"]
    assert item["value"]["fields"] == {"note": "Checked", "displaced": 40}
    assert {"name": "displaced", "kind": "number"} in api.get("/api/codebook").json()["fields"]


@pytest.mark.parametrize(
    ("value", "key"),
    [
        ({"tags": ["a"]}, "tags"),
        ({"fields": {"missing": 2}}, "missing"),
        ({"fields": {"displaced": "many"}}, "displaced"),
        ({"place": {"name": "Lima", "ward": "3"}}, "place.ward"),
        ({"weapon": "knife"}, "weapon"),
    ],
)
def test_the_api_refuses_a_key_that_it_cannot_keep(api, value, key):
    response = edit(api, event("fire"), **value)
    assert (response.status_code, key in response.json()["detail"]) == (422, True)
    assert EventRecord.objects.get().revision == 0


def test_the_api_refuses_an_unknown_key_of_a_request(api):
    assert "“tags”" in post(api, "documents", {"text": "Rain fell.", "tags": ["a"]}).json()["detail"]
    assert "“why”" in post(api, "feedback", {"action": "undo", "feedback": 1, "why": "x"}).json()["detail"]


@pytest.mark.browser
def test_an_admin_adds_a_choice_field_and_renames_a_choice(admin, page, sign_in, live_server):
    sign_in(page, admin.user)
    page.goto(live_server.url + reverse("codebook"))
    page.get_by_role("link", name="Add a field").click()
    page.get_by_label("Name", exact=True).fill("cause")
    expect(page.get_by_label("Choices", exact=True)).to_be_hidden()
    page.get_by_label("Kind").select_option("choice")
    page.get_by_label("Choices", exact=True).fill("Wiring\n\nCooking ")
    page.get_by_label("fire", exact=True).check()
    page.get_by_role("button", name="Add field").click()
    page.get_by_role("link", name="Cause").click()
    page.get_by_label("To", exact=True).fill("Electrical")
    page.get_by_role("button", name="Rename").click()

    expect(page.get_by_label("Choices", exact=True)).to_have_value("Electrical\nCooking")
    assert current_knowledge().codebook.field("cause").types == ("fire",)
    assert serious_issues(page) == []
