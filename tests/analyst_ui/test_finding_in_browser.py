import re

import pytest
from playwright.sync_api import expect

from chainapp.models import ApiToken, SavedFilter, User
from chainapp.registry import actors
from chainapp.review.accounts import setup_path
from tests.accessibility import serious_issues
from tests.archive import BALOCHISTAN, BOGOTA, COLOMBIA, QUETTA, by, days, document, event
from tests.conftest import PASSWORD

pytestmark = [pytest.mark.browser, pytest.mark.pipeline]
MARKUP = "<img src=x>Quetta"


@pytest.fixture
def visit(transactional_db, page, sign_in, live_server):
    event(of=document("A car bomb."), place=QUETTA.but(name=MARKUP), date=days("2024-03-04"), participants=by("BLA"))
    event("shooting", place=BALOCHISTAN, date=days("2024-03-01", "2024-03-31"), status="accepted")
    event("protest", place=BOGOTA, date=days("2023-01-09"))
    event("strike", place=COLOMBIA)
    sign_in(page, User.objects.create(username="ada", role=User.Role.ADMIN))
    elsewhere = []
    page.on("request", lambda sent: sent.url.startswith((live_server.url, "data:")) or elsewhere.append(sent.url))
    yield lambda path: page.goto(live_server.url + path)
    assert not elsewhere


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_filter_is_typed_saved_and_exported(page, visit):
    visit("/events")
    page.get_by_label("Words in the document").fill("bombs")
    page.get_by_label("Country").fill("pak")
    expect(page.locator("#country-options option").first).to_have_attribute("value", "Pakistan")
    page.get_by_label("Country").fill("Pakistan")
    press(page, "Search")
    expect(page).to_have_url(re.compile(r"/events\?q=bombs&country=Pakistan$"))
    expect(page.locator("tbody mark")).to_have_text(["bomb"])
    page.get_by_text("Saved filters").click()
    page.get_by_label("Name for this filter").fill("Bombs")
    press(page, "Save")
    visit("/events")
    page.get_by_text("Saved filters").click()
    assert serious_issues(page) == []
    page.get_by_role("link", name="Bombs").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        press(page, "CSV")
    assert len(download.value.path().read_text().splitlines()) == 2


def test_the_map_draws_areas_as_areas_and_leads_to_the_list(page, visit):
    page.emulate_media(color_scheme="dark")
    visit("/map")
    expect(page.locator(".mark.point")).to_have_count(2)
    expect(page.locator(".mark.area")).to_have_accessible_name("Somewhere in Balochistan: 1 event")
    expect(page.locator(".land.shade-3")).to_have_count(1)
    assert serious_issues(page) == []
    page.get_by_role("button", name="Quetta").hover()
    expect(page.get_by_role("tooltip").last).to_have_text(f"{MARKUP}: 1 event")
    page.get_by_role("button", name="Quetta").press("Enter")
    expect(page.locator("tbody .what a")).to_have_text(["Bombing"])


def test_the_timeline_follows_the_filter_and_narrows_it(page, visit):
    visit("/events?type=attack")
    page.get_by_label("Views of this filter").get_by_text("Timeline").click()
    expect(page.locator(".timeline a")).to_have_count(2)
    page.get_by_role("link", name="31 Mar 2024: 1").click()
    expect(page.locator("tbody .what a")).to_have_text(["Shooting"])


def test_a_bar_and_a_mark_list_only_what_they_count(page, visit):
    visit("/timeline?type=attack")
    page.get_by_role("link", name="4 Mar 2024: 1").click()
    expect(page.locator("tbody .heading > a")).to_have_text(["Bombing"])
    assert serious_issues(page) == []
    page.get_by_label("Only events whose date ends").uncheck()
    press(page, "Search")
    expect(page.locator("tbody tr")).to_have_count(2)
    visit("/map?country=PK&country=CO")
    expect(page.locator(".mark")).to_have_count(3)
    page.get_by_role("button", name="Somewhere in Balochistan").press("Enter")
    expect(page.locator("tbody .heading > a")).to_have_text(["Shooting"])
    visit("/map")
    page.locator(".land.shade-3").dispatch_event("click")
    expect(page.locator("tbody .heading > a")).to_have_text(["Strike"])


def test_searching_documents_keeps_the_other_fields(page, visit):
    visit("/search?type=attack&country=PK")
    page.get_by_label("Words in the document").fill("report")
    press(page, "Search")
    expect(page).to_have_url(re.compile("q=report"))
    page.get_by_role("link", name="List", exact=True).click()
    expect(page.locator("tbody .heading > a")).to_have_text(["Shooting"])


@pytest.mark.parametrize("path", ["/events", "/map"])
def test_an_export_takes_the_fields_as_they_stand(page, visit, path):
    visit(f"{path}?country=PK")
    page.get_by_label("Country").fill("Colombia")
    page.get_by_label("Type").select_option("protest")
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_text("CSV", exact=True).click()
    _, row = download.value.path().read_text().splitlines()
    assert "Bogotá" in row


def test_a_saved_filter_is_replaced_only_when_asked(page, visit):
    def save(country):
        visit("/events")
        page.get_by_label("Country").fill(country)
        page.get_by_text("Saved filters").click()
        page.get_by_label("Name for this filter").fill("Mine")
        press(page, "Save")

    save("PK")
    expect(page.get_by_text("Saved the filter")).to_be_visible()
    save("CO")
    expect(page.get_by_role("heading", level=1)).to_contain_text("already have")
    assert (SavedFilter.objects.get().query, serious_issues(page)) == ("country=PK", [])
    press(page, "Replace it")
    expect(page.get_by_text("Updated the filter")).to_be_visible()
    assert SavedFilter.objects.get().query == "country=CO"


def test_reloading_after_creating_a_token_makes_no_other(page, visit):
    visit("/account/")
    page.get_by_label("What is it for?").fill("Script")
    press(page, "Create token")
    expect(page.locator("#secret")).to_be_visible()
    page.reload()
    expect(page.get_by_text("You already have a token")).to_be_visible()
    assert ApiToken.objects.count() == 1


def test_actors_are_merged_and_parted(page, visit):
    actors.add("Baloch Liberation Army")
    visit("/actors/")
    press(page, "BLA 1")
    page.get_by_label("Merge into").fill("baloch liberation army")
    press(page, "Merge")
    expect(page.get_by_role("heading", level=1)).to_have_text("Baloch Liberation Army")
    expect(page.get_by_role("link", name="1 event")).to_be_visible()
    assert serious_issues(page) == []
    press(page, "Undo merge")
    expect(page.get_by_role("link", name="0 events")).to_be_visible()


def test_the_api_reference_works_with_a_token_from_the_account_page(page, visit):
    visit("/account/")
    page.get_by_label("What is it for?").fill("Trying")
    press(page, "Create token")
    secret = page.locator("#secret").inner_text()
    assert serious_issues(page) == []
    page.get_by_role("link", name="the API").click()
    press(page, "Authorize")
    page.locator(".auth-container input").fill(secret)
    page.locator(".auth-container input").press("Enter")
    page.locator(".btn-done").click()
    assert serious_issues(page) == []
    page.get_by_text("List Events").click()
    press(page, "Try it out")
    press(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text("Bogotá")


def test_a_new_desk_gets_its_admin_who_signs_out_and_in(transactional_db, page, live_server):
    page.goto(live_server.url + setup_path())
    assert serious_issues(page) == []
    page.get_by_label("Username").fill("ada")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    press(page, "Create and sign in")
    page.locator("summary", has_text="ada").click()
    press(page, "Sign out")
    page.goto(f"{live_server.url}/users/")
    assert serious_issues(page) == []
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Users")
